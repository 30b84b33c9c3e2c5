#pragma once

#include "protocol/delivery.hpp"
#include "protocol/operation.hpp"
#include "protocol/session_info.hpp"

// Giving an agent work, and waiting for it.
namespace muntin::protocol::op {

struct Sent : Delivery {
    std::string id;
};
BOOST_DESCRIBE_STRUCT(Sent, (Delivery), (id))

struct Send {
    Target target;
    std::optional<std::string> text;
    std::optional<std::string> id;
    bool raw = false;
    using Result = Sent;
    static Operation declaration() {
        return {.name = "send",
                .access = Access::drive,
                .help = "Give an agent a prompt, now or as soon as it is ready",
                .example = "muntin send api --text 'Run the tests' --wait",
                .parameters = {target_parameter, option("text", "The prompt", "TEXT"),
                               option("id", "Names the prompt, so that sending it again does nothing", "ID"),
                               option("raw", "Let a leading / or ! mean what it does to the agent")},
                .time_limit = unlimited,
                .retry = Operation::Retry::with_same_id};
    }
};
BOOST_DESCRIBE_STRUCT(Send, (), (target, text, id, raw))

BOOST_DEFINE_ENUM_CLASS(WaitResult, reached, finished, failed, blocked, exited)

struct Waited : SessionInfo {
    WaitResult result = WaitResult::reached;
    std::string reason;

    static constexpr std::array null_when_empty{"reason"};
};
BOOST_DESCRIBE_STRUCT(Waited, (SessionInfo), (result, reason))

struct Wait {
    Target target;
    std::optional<State> state;
    std::optional<std::string> id;
    Timeout timeout;
    using Result = Waited;
    static Operation declaration() {
        return {.name = "wait",
                .help = "Wait until an agent's turn ends or it needs you, or a program exits",
                .example = "muntin wait api --timeout 600",
                .parameters = {target_parameter, option("state", "Wait for this state instead", "STATE"),
                               option("id", "Wait for the turn of this prompt, and no other", "ID"), timeout_parameter},
                .time_limit = unlimited,
                .retry = Operation::Retry::until_timeout};
    }
};
BOOST_DESCRIBE_STRUCT(Wait, (), (target, state, id, timeout))

struct HeldPrompt {
    std::string id;
    std::string actor;
    // A long text is cut.
    Verbatim text;
};
BOOST_DESCRIBE_STRUCT(HeldPrompt, (), (id, actor, text))

struct Held {
    Target target;
    using Result = std::vector<HeldPrompt>;
    static Operation declaration() {
        return {.name = "held",
                .help = "List the prompts that are waiting for an agent",
                .example = "muntin held api",
                .parameters = {target_parameter}};
    }
};
BOOST_DESCRIBE_STRUCT(Held, (), (target))

struct Withdrawn {
    std::string id;
    Verbatim text;
};
BOOST_DESCRIBE_STRUCT(Withdrawn, (), (id, text))

struct Withdraw {
    Target target;
    std::optional<std::string> id;
    using Result = Withdrawn;
    static Operation declaration() {
        return {.name = "withdraw",
                .access = Access::drive,
                .help = "Take back the latest prompt that is still held, and print it",
                .example = "muntin withdraw api",
                .parameters = {target_parameter, option("id", "Take back this one instead", "ID")}};
    }
};
BOOST_DESCRIBE_STRUCT(Withdraw, (), (target, id))

struct Interrupt {
    Target target;
    using Result = Delivery;
    static Operation declaration() {
        return {.name = "interrupt",
                .access = Access::drive,
                .help = "Interrupt an agent's turn",
                .example = "muntin interrupt api",
                .parameters = {target_parameter},
                .time_limit = unlimited};
    }
};
BOOST_DESCRIBE_STRUCT(Interrupt, (), (target))

struct Continue {
    Target target;
    using Result = Delivery;
    static Operation declaration() {
        return {.name = "continue",
                .access = Access::drive,
                .help = "Resume an agent that was interrupted, has failed or waits for a key",
                .example = "muntin continue api",
                .parameters = {target_parameter},
                .time_limit = unlimited};
    }
};
BOOST_DESCRIBE_STRUCT(Continue, (), (target))

using PromptOperations = boost::mp11::mp_list<Send, Wait, Held, Withdraw, Interrupt, Continue>;

} // namespace muntin::protocol::op
