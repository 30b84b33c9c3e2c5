#pragma once

#include "protocol/operation.hpp"

// The runtime itself, its config and its links.
namespace muntin::protocol::op {

struct RuntimeState {
    bool running = false;
    std::optional<int> pid;
    std::optional<int> live_sessions;
};
BOOST_DESCRIBE_STRUCT(RuntimeState, (), (running, pid, live_sessions))

struct RuntimeStatus {
    using Result = RuntimeState;
    static Operation declaration() { return {.name = "runtime-status"}; }
};
BOOST_DESCRIBE_STRUCT(RuntimeStatus, (), ())

// Keeps the runtime from leaving when it has nothing to watch.
struct RuntimeStart {
    using Result = RuntimeState;
    static Operation declaration() { return {.name = "runtime-start", .access = Access::drive}; }
};
BOOST_DESCRIBE_STRUCT(RuntimeStart, (), ())

struct RuntimeStop {
    using Result = Nothing;
    static Operation declaration() { return {.name = "runtime-stop", .access = Access::drive}; }
};
BOOST_DESCRIBE_STRUCT(RuntimeStop, (), ())

// Fails for a caller that may not answer, ahead of what a client does by itself.
struct RequireOperator {
    // What the record says was refused.
    std::string action;
    using Result = Nothing;
    static Operation declaration() { return {.name = "require-operator", .access = Access::drive}; }
};
BOOST_DESCRIBE_STRUCT(RequireOperator, (), (action))

// Puts it on record that a server has refused its caller this operation.
struct NoteRefusal {
    std::string action;
    std::string reason;
    using Result = Nothing;
    static Operation declaration() {
        return {.name = "note-refusal", .access = Access::drive, .time_limit = std::chrono::seconds(2)};
    }
};
BOOST_DESCRIBE_STRUCT(NoteRefusal, (), (action, reason))

// Tells the runtime that the config has changed.
struct Reconsider {
    using Result = Nothing;
    static Operation declaration() { return {.name = "reconsider"}; }
};
BOOST_DESCRIBE_STRUCT(Reconsider, (), ())

// Lets a project's muntin.json be used for as long as it holds this text.
struct Trust {
    std::string file;
    std::string text;
    using Result = Nothing;
    static Operation declaration() { return {.name = "trust", .access = Access::operate}; }
};
BOOST_DESCRIBE_STRUCT(Trust, (), (file, text))

struct LinkState {
    std::string name;
    std::string ssh;
    bool reachable = false;
    std::optional<std::string> problem;
    std::string login_prints;

    static constexpr std::array null_when_empty{"login_prints"};
};
BOOST_DESCRIBE_STRUCT(LinkState, (), (name, ssh, reachable, problem, login_prints))

// How the link to each remote stands.
struct Remotes {
    // Those that are down are tried again first.
    bool check = false;
    using Result = std::vector<LinkState>;
    static Operation declaration() { return {.name = "remotes"}; }
};
BOOST_DESCRIBE_STRUCT(Remotes, (), (check))

using ControlOperations = boost::mp11::mp_list<RuntimeStatus, RuntimeStart, RuntimeStop, RequireOperator, NoteRefusal,
                                               Reconsider, Trust, Remotes>;

} // namespace muntin::protocol::op
