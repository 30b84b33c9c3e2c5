#pragma once

#include "protocol/operation.hpp"
#include "protocol/session_info.hpp"

// Landing and discarding tasks. A client does the work, or the relay on a remote, and the runtime records it.
namespace muntin::protocol::op {

BOOST_DEFINE_ENUM_CLASS(LandBy, squash, rebase, merge, pull_request)

// The flag of `land` that asks for it.
inline std::string_view flag_of(LandBy by) {
    return by == LandBy::pull_request ? "pr" : name_of(by);
}

struct LandOptions {
    LandBy by = LandBy::squash;
    std::optional<std::string> message;
    std::optional<std::string> base;
    bool keep = false;
    bool ask_agent = false;
    // It is the session's `turns` from when the landing was asked for. What its agent did later is not to land.
    std::optional<std::int64_t> turns;
};
BOOST_DESCRIBE_STRUCT(LandOptions, (), (by, message, base, keep, ask_agent, turns))

enum class LandOutcome {
    landed,
    // The base had all of the work already.
    nothing_new,
    pull_request,
    conflict,
    check_failed,
    hook_failed,
    // These two are only in a list of several, where a task's error cannot be the command's.
    refused,
    failed,
};
BOOST_DESCRIBE_ENUM(LandOutcome, landed, nothing_new, pull_request, conflict, check_failed, hook_failed, refused,
                    failed)

struct Landed {
    SessionName name;
    LandOutcome outcome = LandOutcome::landed;
    // What happened, as words that follow the name.
    std::string summary;
    std::optional<std::string> base;
    std::optional<std::string> commit;
    std::optional<PullRequest> pull_request;
    std::vector<std::string> conflicts;
    // The end of what a failed check or a hook printed.
    AgentText output;
    // The commit that a hook turned down had this message, which muntin wrote.
    std::optional<AgentText> message;
    // This asks the agent to mend what kept the task from landing.
    std::optional<Verbatim> prompt;
    bool asked_agent = false;
    // These are the other entries of its race.
    std::vector<SessionName> rivals;
    std::vector<std::string> notes;

    bool succeeded() const { return outcome <= LandOutcome::pull_request; }
};
BOOST_DESCRIBE_STRUCT(Landed, (),
                      (name, outcome, summary, base, commit, pull_request, conflicts, output, message, prompt,
                       asked_agent, rivals, notes))

// A task has gone to the trash, or has come back.
struct TrashMove {
    SessionName name;
    // What happened, as words that follow the name.
    std::string summary;
    std::string worktree;
    std::vector<std::string> notes;
};
BOOST_DESCRIBE_STRUCT(TrashMove, (), (name, summary, worktree, notes))

BOOST_DEFINE_ENUM_CLASS(WorktreeState, empty, unlanded, landed, missing, unreadable, trashed, deleted)

// A list that may be too long to give whole.
struct SomeNames {
    int count = 0;
    std::vector<std::string> first;
};
BOOST_DESCRIBE_STRUCT(SomeNames, (), (count, first))

struct WorktreeEntry {
    // It is its session's, or else its branch's. `discard` and `restore` take it.
    SessionName name;
    WorktreeState state = WorktreeState::unlanded;
    std::optional<SessionName> session;
    std::string repository;
    // For one in the trash, its files are here.
    std::string path;
    std::string branch;
    std::optional<std::string> base;
    bool made_by_muntin = true;
    SomeNames commits;
    SomeNames changed;
    SomeNames untracked;
    SomeNames ignored;
    SomeNames new_files;
    // It tells of an unfinished merge, of why git could not look, or of how the worktree came to the trash.
    std::optional<std::string> remark;
    // It is when the trash may delete it, in seconds since 1970.
    std::optional<std::int64_t> kept_until;
};
BOOST_DESCRIBE_STRUCT(WorktreeEntry, (),
                      (name, state, session, repository, path, branch, base, made_by_muntin, commits, changed,
                       untracked, ignored, new_files, remark, kept_until))

// As `list`, but only this machine's, so that it waits for no remote.
struct LocalSessions {
    bool archived = false;
    using Result = std::vector<SessionInfo>;
    static Operation declaration() { return {.name = "local-sessions"}; }
};
BOOST_DESCRIBE_STRUCT(LocalSessions, (), (archived))

// Puts on record what a client has done with a task.
struct NoteLanding {
    std::optional<SessionId> session;
    std::string action;
    std::string subject;
    bool moved_base = false;
    using Result = Nothing;
    static Operation declaration() { return {.name = "note-landing", .access = Access::operate}; }
};
BOOST_DESCRIBE_STRUCT(NoteLanding, (), (session, action, subject, moved_base))

// Tells the user how a landing ended. The text follows the session's name in a sentence.
struct AlertLanding {
    SessionInfo session;
    bool landed = false;
    std::string text;
    // This terminal shows the news itself, which is enough if it is in front of the user.
    std::string shown_on;
    using Result = Nothing;
    static Operation declaration() { return {.name = "alert-landing", .access = Access::operate}; }
};
BOOST_DESCRIBE_STRUCT(AlertLanding, (), (session, landed, text, shown_on))

struct NotePullRequest {
    Target target;
    PullRequest pull_request;
    using Result = Nothing;
    static Operation declaration() { return {.name = "note-pull-request", .access = Access::operate}; }
};
BOOST_DESCRIBE_STRUCT(NotePullRequest, (), (target, pull_request))

using LandingOperations = boost::mp11::mp_list<LocalSessions, NoteLanding, AlertLanding, NotePullRequest>;

struct RemoteLand {
    Target target;
    LandOptions options;
    using Result = Landed;
    static Operation declaration() { return by_relay("remote-land", Access::operate); }
};
BOOST_DESCRIBE_STRUCT(RemoteLand, (), (target, options))

struct RemoteDiscard {
    Target target;
    using Result = TrashMove;
    static Operation declaration() { return by_relay("remote-discard", Access::operate); }
};
BOOST_DESCRIBE_STRUCT(RemoteDiscard, (), (target))

struct RemoteRestore {
    Target target;
    using Result = TrashMove;
    static Operation declaration() { return by_relay("remote-restore", Access::operate); }
};
BOOST_DESCRIBE_STRUCT(RemoteRestore, (), (target))

struct RemoteWorktree {
    Target target;
    using Result = WorktreeEntry;
    static Operation declaration() { return by_relay("remote-worktree", Access::read); }
};
BOOST_DESCRIBE_STRUCT(RemoteWorktree, (), (target))

// The target of these two is only the remote, as in "box/".
struct RemoteWorktrees {
    Target target;
    using Result = std::vector<WorktreeEntry>;
    static Operation declaration() { return by_relay("remote-worktrees", Access::read); }
};
BOOST_DESCRIBE_STRUCT(RemoteWorktrees, (), (target))

struct RemotePrune {
    Target target;
    using Result = std::vector<WorktreeEntry>;
    static Operation declaration() { return by_relay("remote-prune", Access::operate); }
};
BOOST_DESCRIBE_STRUCT(RemotePrune, (), (target))

struct RemotePullRequest {
    Target target;
    using Result = Nothing;
    static Operation declaration() { return by_relay("remote-pull-request", Access::operate); }
};
BOOST_DESCRIBE_STRUCT(RemotePullRequest, (), (target))

using RelayedLandingOperations = boost::mp11::mp_list<RemoteLand, RemoteDiscard, RemoteRestore, RemoteWorktree,
                                                      RemoteWorktrees, RemotePrune, RemotePullRequest>;

} // namespace muntin::protocol::op
