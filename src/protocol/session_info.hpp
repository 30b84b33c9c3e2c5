#pragma once

#include "base/geometry.hpp"
#include "protocol/proposal.hpp"

namespace muntin::protocol {

BOOST_DEFINE_ENUM_CLASS(State, queued, starting, ready, busy, stalled, blocked, error, unknown, running, exited,
                        unreachable)

// An agent runs with its own interface, or behind the bridge.
BOOST_DEFINE_ENUM_CLASS(Transport, tui, sdk)

enum class Origin {
    // muntin started it.
    hosted,
    adopted,
    // It is in one of the user's panes, and has not been adopted.
    found,
    // It is no session, but what `row_for` makes of a filed request.
    filed,
};
BOOST_DESCRIBE_ENUM(Origin, hosted, adopted, found, filed)

struct PaneMark {
    std::string multiplexer;
    std::string id;

    bool operator==(const PaneMark&) const = default;
};
BOOST_DESCRIBE_STRUCT(PaneMark, (), (multiplexer, id))

struct WorktreeInfo {
    std::string branch;
    std::string path;
    // The commit that the branch started from.
    std::string base;
    // It is still known once the worktree has gone.
    std::optional<std::string> repository;
    // It tells this worktree from a later one at the same path.
    std::string id;

    bool operator==(const WorktreeInfo&) const = default;
};
BOOST_DESCRIBE_STRUCT(WorktreeInfo, (), (branch, path, base, repository, id))

// How much a session's folder differs from where its work began.
struct Changes {
    int files = 0;
    int added = 0;
    int removed = 0;

    bool operator==(const Changes&) const = default;
};
BOOST_DESCRIBE_STRUCT(Changes, (), (files, added, removed))

BOOST_DEFINE_ENUM_CLASS(CheckState, running, passed, failed)

BOOST_DEFINE_ENUM_CLASS(PullRequestState, open, merged, closed)

// The one that `land --pr` opened, as it was when somebody last asked.
struct PullRequest {
    int number = 0;
    std::string url;
    PullRequestState state = PullRequestState::open;
    std::optional<CheckState> checks;

    bool operator==(const PullRequest&) const = default;
};
BOOST_DESCRIBE_STRUCT(PullRequest, (), (number, url, state, checks))

// One of the spans of time over which a vendor limits use, such as five hours or a week.
struct QuotaWindow {
    std::string window;
    int used_percent = 0;
    // In seconds since 1970.
    std::optional<std::int64_t> resets_at;

    bool operator==(const QuotaWindow&) const = default;
};
BOOST_DESCRIBE_STRUCT(QuotaWindow, (), (window, used_percent, resets_at))

// What `status` says about a session.
struct SessionInfo {
    SessionName name;
    SessionId session_id;
    RunId id;
    // The other machine that it is on. Its name then starts with this and a slash.
    std::optional<std::string> remote;
    Origin origin = Origin::hosted;
    State state = State::running;
    std::optional<std::string> agent;
    std::optional<std::string> profile;
    std::vector<std::string> command;
    std::string cwd;
    std::optional<WorktreeInfo> worktree;
    // The top of the main checkout of the repository that it works in.
    std::optional<std::string> repository;
    std::optional<std::string> branch;
    // The branch that a task lands on.
    std::optional<std::string> base;
    // The tasks that were started together on one prompt have the same text here.
    std::optional<std::string> race;
    std::optional<Changes> changes;
    // Landing it now would meet a conflict.
    bool conflicts = false;
    // How the project's check went, until the work changes.
    std::optional<CheckState> check;
    std::optional<PullRequest> pull_request;
    // What it was asked to do.
    AgentText title;
    // The tool that is running, or the last line said.
    AgentText activity;
    // In seconds since 1970.
    std::optional<std::int64_t> state_since;
    // How many turns its agent has begun.
    int turns = 0;
    std::vector<QuotaWindow> quota;
    std::optional<std::string> container;
    Transport transport = Transport::tui;
    // It was to use "sdk", but that failed.
    bool fell_back = false;
    // Its profile is at a usage limit.
    bool limited = false;
    // Permissions that no rule denies or asks about are allowed.
    bool yolo = false;
    // Its place in the queue, until its program starts. The lowest starts first.
    std::optional<std::int64_t> ticket;
    std::optional<int> pid;
    std::optional<Size> size;
    // Nothing for one that has exited means that its end was not seen.
    std::optional<int> exit_code;
    // It ended because it was asked to.
    bool stopped = false;
    // It was ended from outside, as by a reboot.
    bool interrupted = false;
    // That happened in the middle of a turn. It stays so after a resume, until the next turn starts.
    bool cut_off = false;
    // Why it could not start, or did not finish its job.
    std::optional<std::string> failure;
    bool archived = false;
    // It has ended, and its agent can take the conversation up again.
    bool resumable = false;
    // Ends of turns and proposals that nobody has looked at.
    int unread = 0;
    AgentText model;
    std::optional<double> cost_usd;
    std::optional<int> context_percent;
    std::optional<std::string> conversation_id;
    int held_prompts = 0;
    // Why its last prompt did not reach it, if nobody was waiting to hear that. `withdraw` gives the prompt back.
    std::optional<std::string> unsent;
    std::optional<Proposal> dialog;
    // The latest that a rule or unattended yolo gave.
    std::optional<Denial> last_denial;
    std::optional<PaneMark> pane;
    // A person's keys go to that pane now.
    bool focused = false;
    // The terminals that are attached to it.
    std::vector<std::string> ttys;

    // It has not ended; it may still be queued.
    bool live() const { return state != State::exited; }
    bool queued() const { return state == State::queued; }
    // It counts against the cap.
    bool holds_slot() const { return live() && !queued() && origin == Origin::hosted && !remote; }
    bool failed() const { return !live() && origin == Origin::hosted && (failure || (!stopped && exit_code != 0)); }
    // The "target" argument that goes on meaning this session when it is renamed. A filed request has only a name.
    const std::string& target() const { return session_id.text.empty() ? name : session_id.text; }
    // The agent, or else the profile or the program.
    std::string kind() const;
    // As a person would say it: "running", "completed", "failed (exit 3)".
    std::string condition() const;
    // "Opus · 41% context · $0.62", as far as it is known.
    std::string usage() const;

    bool operator==(const SessionInfo&) const = default;
};
BOOST_DESCRIBE_STRUCT(SessionInfo, (),
                      (name, state, agent, profile, cwd, pid, exit_code, pane, unread, model, cost_usd, context_percent,
                       dialog, last_denial, held_prompts, conversation_id, resumable, focused, ttys, id, remote, origin,
                       command, size, stopped, interrupted, cut_off, failure, archived, worktree, container, transport,
                       fell_back, limited, yolo, ticket, session_id, title, activity, state_since, quota, repository,
                       branch, base, race, pull_request, changes, conflicts, check, unsent, turns))

// The dashboard lists a filed request among the sessions, and `notify.command` is given it in that form.
SessionInfo row_for(const Proposal& request);

// Throws unless the name could not be taken for a pane, a remote or an option, and needs no quoting.
void check_session_name(std::string_view name);

} // namespace muntin::protocol
