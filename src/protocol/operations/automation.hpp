#pragma once

#include "protocol/operation.hpp"
#include "protocol/operations/prompts.hpp"

// Work that nobody watches: yolo, staged prompts and whole turns.
namespace muntin::protocol::op {

inline constexpr auto one_session_parameter =
    optional_argument("target", "A session's name, or a pane such as %19", "T");
inline constexpr auto workspace_parameter =
    option("workspace", "The repository that holds this folder, with its worktrees", "DIR");
inline constexpr auto all_parameter = option("all", "Every session, also those that start later");

// From the narrowest.
BOOST_DEFINE_ENUM_CLASS(YoloScope, session, workspace, all)

struct YoloGrant {
    YoloScope scope = YoloScope::all;
    std::optional<Text<Meaning::session_or_folder>> name;
    // False for an exception.
    bool on = false;
    bool unattended = false;
    // In seconds since 1970.
    std::optional<double> until;
};
BOOST_DESCRIBE_STRUCT(YoloGrant, (), (scope, name, on, unattended, until))

struct YoloState {
    std::vector<YoloGrant> orders;
    // Those that are covered.
    std::vector<SessionName> sessions;
};
BOOST_DESCRIBE_STRUCT(YoloState, (), (orders, sessions))

struct YoloStart {
    std::optional<Target> target;
    std::optional<std::string> workspace;
    bool all = false;
    std::optional<std::string> for_;
    bool unattended = false;
    using Result = YoloState;
    static Operation declaration() {
        return {
            .name = "yolo-start",
            .access = Access::operate,
            .help = "Allow, once each, the permissions for work inside the workspace",
            .example = "muntin yolo start api --for 8h",
            .parameters = {one_session_parameter, workspace_parameter, all_parameter,
                           option("for", "Stop after 30m, 8h or 2d, say", "SPAN"),
                           option("unattended", "Deny what would wait for you, and have the agent go on without it")}};
    }
};
BOOST_DESCRIBE_STRUCT(YoloStart, (), (target, workspace, all, for_, unattended))

struct YoloStop {
    std::optional<Target> target;
    std::optional<std::string> workspace;
    bool all = false;
    using Result = YoloState;
    static Operation declaration() {
        return {.name = "yolo-stop",
                .access = Access::operate,
                .help = "Turn yolo off",
                .example = "muntin yolo stop --all",
                .parameters = {one_session_parameter, workspace_parameter, all_parameter}};
    }
};
BOOST_DESCRIBE_STRUCT(YoloStop, (), (target, workspace, all))

struct YoloDenial {
    double time = 0;
    SessionName session;
    Verbatim subject;
    std::string reason;
};
BOOST_DESCRIBE_STRUCT(YoloDenial, (), (time, session, subject, reason))

struct YoloReport : YoloState {
    std::vector<YoloDenial> denied;
};
BOOST_DESCRIBE_STRUCT(YoloReport, (YoloState), (denied))

struct YoloStatus {
    std::optional<Target> target;
    std::optional<std::string> workspace;
    bool all = false;
    using Result = YoloReport;
    static Operation declaration() {
        return {.name = "yolo-status",
                .help = "Say where yolo is on and until when, and what it has denied",
                .example = "muntin yolo status",
                .parameters = {one_session_parameter, workspace_parameter, all_parameter}};
    }
};
BOOST_DESCRIBE_STRUCT(YoloStatus, (), (target, workspace, all))

struct Staged {
    // A session's name, or a workspace's folder.
    std::string place;
    bool staged = false;
    bool replaced = false;
};
BOOST_DESCRIBE_STRUCT(Staged, (), (place, staged, replaced))

struct PreparePrompt {
    std::optional<Target> target;
    std::optional<std::string> workspace;
    std::optional<std::string> text;
    bool clear = false;
    using Result = Staged;
    static Operation declaration() {
        return {.name = "prepare-prompt",
                .access = Access::drive,
                .help = "Stage a prompt for a session or a workspace, for `editor-helper` to hand to the agent",
                .example = "muntin prepare-prompt api --text 'Review the diff'",
                .parameters = {one_session_parameter, workspace_parameter,
                               option("text", "The prompt; it replaces one that is staged there", "TEXT"),
                               option("clear", "Drop the staged prompt instead")}};
    }
};
BOOST_DESCRIBE_STRUCT(PreparePrompt, (), (target, workspace, text, clear))

struct StagedPrompt {
    std::string place;
    Verbatim text;
};
BOOST_DESCRIBE_STRUCT(StagedPrompt, (), (place, text))

// Removes and returns what is staged for the caller's session, or else for its folder's workspace.
struct TakeStaged {
    std::optional<Target> target;
    std::string folder;
    std::string draft;
    using Result = StagedPrompt;
    static Operation declaration() { return {.name = "take-staged", .access = Access::drive}; }
};
BOOST_DESCRIBE_STRUCT(TakeStaged, (), (target, folder, draft))

BOOST_DEFINE_ENUM_CLASS(Approving, rules, yolo, nothing)

struct TurnNews {
    std::optional<std::string> progress;
    // The folder that has been trusted.
    std::optional<std::string> trusted;
};
BOOST_DESCRIBE_STRUCT(TurnNews, (), (progress, trusted))

struct TurnTaken : Waited {
    std::optional<Verbatim> reply;
    // The reply is to a denial's follow-up prompt.
    bool followed_up = false;
};
BOOST_DESCRIBE_STRUCT(TurnTaken, (Waited), (reply, followed_up))

// Sends a prompt, follows its turn, and gives how that ended and its reply. With the same id it only goes on following.
struct TakeTurn {
    Target target;
    std::string text;
    std::string id;
    Approving approving = Approving::rules;
    // The session was started for this prompt.
    bool fresh = false;
    bool trust = false;
    bool raw = false;
    Elapsed running;
    bool progress = false;
    Timeout timeout;
    using Result = TurnTaken;
    using Event = TurnNews;
    static Operation declaration() {
        return {.name = "take-turn",
                .access = Access::drive,
                .time_limit = unlimited,
                .ends_with_caller = true,
                .retry = Operation::Retry::until_timeout};
    }
};
BOOST_DESCRIBE_STRUCT(TakeTurn, (), (target, text, id, approving, fresh, trust, raw, running, progress, timeout))

using YoloOperations = boost::mp11::mp_list<YoloStart, YoloStop, YoloStatus>;
using StagingOperations = boost::mp11::mp_list<PreparePrompt, TakeStaged>;
using TurnOperations = boost::mp11::mp_list<TakeTurn>;

} // namespace muntin::protocol::op
