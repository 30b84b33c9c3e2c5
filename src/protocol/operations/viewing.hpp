#pragma once

#include "protocol/number_keys.hpp"
#include "protocol/operation.hpp"
#include "protocol/session_info.hpp"

// Looking at sessions as they are now.
namespace muntin::protocol::op {

struct List {
    bool all = false;
    Servers servers;
    using Result = std::vector<SessionInfo>;
    static Operation declaration() {
        return {.name = "list",
                .help = "List the sessions",
                .example = "muntin list --all --json",
                .parameters = {option("all", "Also archived sessions, and agents in your other panes")}};
    }
};
BOOST_DESCRIBE_STRUCT(List, (), (all, servers))

struct Snapshot {
    std::vector<SessionInfo> sessions;
    // Those that scripts have filed.
    std::vector<Proposal> requests;
    std::vector<std::string> problems;
    std::optional<int> max_live;
    NumberKeys numbers;

    bool operator==(const Snapshot&) const = default;
};
BOOST_DESCRIBE_STRUCT(Snapshot, (), (sessions, requests, problems, max_live, numbers))

// The sessions and their numbers, for a client that will go on to type at hosts directly. It waits for no remote.
struct OpenDashboard {
    using Result = Snapshot;
    static Operation declaration() { return {.name = "open-dashboard", .access = Access::operate}; }
};
BOOST_DESCRIBE_STRUCT(OpenDashboard, (), ())

// Sends a snapshot now, and again whenever it changes.
struct Watch {
    Servers servers;
    std::optional<std::string> config_file;
    bool all = false;
    // A dashboard gives the numbers that it shows. They go on holding, unless another dashboard is open already.
    std::optional<NumberKeys> numbers;
    using Result = Nothing;
    using Event = Snapshot;
    static Operation declaration() { return {.name = "watch", .time_limit = unlimited, .only_latest_event = true}; }
};
BOOST_DESCRIBE_STRUCT(Watch, (), (servers, config_file, all, numbers))

struct Status {
    Target target;
    using Result = SessionInfo;
    static Operation declaration() {
        return {.name = "status",
                .help = "Describe one session",
                .example = "muntin status api --json",
                .parameters = {target_parameter}};
    }
};
BOOST_DESCRIBE_STRUCT(Status, (), (target))

// As `status`, but it does not wait for git to count the session's changes, so those may be old or missing.
struct Find {
    Target target;
    using Result = SessionInfo;
    static Operation declaration() { return {.name = "find"}; }
};
BOOST_DESCRIBE_STRUCT(Find, (), (target))

// This is to `list` what `find` is to `status`.
struct FindAll {
    bool archived_too = false;
    using Result = std::vector<SessionInfo>;
    static Operation declaration() { return {.name = "find-all"}; }
};
BOOST_DESCRIBE_STRUCT(FindAll, (), (archived_too))

struct CursorPlace {
    int column = 0;
    int row = 0;
    bool visible = false;
};
BOOST_DESCRIBE_STRUCT(CursorPlace, (), (column, row, visible))

struct Screen {
    SessionName name;
    Text<Meaning::screen> text;
    Size size;
    std::string title;
    CursorPlace cursor;
};
BOOST_DESCRIBE_STRUCT(Screen, (), (name, text, size, title, cursor))

struct Read {
    Target target;
    bool history = false;
    bool ansi = false;
    using Result = Screen;
    static Operation declaration() {
        return {
            .name = "read",
            .help = "Print a session's screen",
            .example = "muntin read api --history",
            .parameters = {target_parameter,
                           option("history", "Start with the lines that have scrolled off, and rejoin wrapped lines"),
                           option("ansi", "Keep colours and attributes")},
            .time_limit = unlimited};
    }
};
BOOST_DESCRIBE_STRUCT(Read, (), (target, history, ansi))

struct Capture {
    std::int64_t changes = 0;
    Verbatim capture;
    Size size;
};
BOOST_DESCRIBE_STRUCT(Capture, (), (changes, capture, size))

// A pane's screen as the last tick captured it, once it has changed more than `seen` times.
struct Preview {
    Target target;
    std::int64_t seen = 0;
    using Result = Capture;
    static Operation declaration() {
        return {.name = "preview", .on_remote = Operation::OnRemote::its_runtime_unhurried};
    }
};
BOOST_DESCRIBE_STRUCT(Preview, (), (target, seen))

struct Location {
    SessionInfo session;
    // The pane that it is in, or that shows it.
    std::optional<adapters::PaneAddress> pane;
};
BOOST_DESCRIBE_STRUCT(Location, (), (session, pane))

// Where a session is, for a client that is about to show it.
struct Locate {
    Target target;
    Servers servers;
    // A viewer has just been started in this pane, and is given a moment to arrive.
    std::optional<adapters::PaneAddress> await_pane;
    using Result = Location;
    static Operation declaration() {
        return {.name = "locate", .access = Access::operate, .on_remote = Operation::OnRemote::our_runtime};
    }
};
BOOST_DESCRIBE_STRUCT(Locate, (), (target, servers, await_pane))

// Sets the size of the sessions that nobody is looking at.
struct SetIdleSize {
    Size size;
    using Result = Nothing;
    static Operation declaration() { return {.name = "set-idle-size", .access = Access::drive}; }
};
BOOST_DESCRIBE_STRUCT(SetIdleSize, (), (size))

struct Ability {
    bool possible = false;
    std::optional<std::string> reason;
};
BOOST_DESCRIBE_STRUCT(Ability, (), (possible, reason))

struct Abilities {
    SessionName name;
    Ability read;
    Ability type;
    Ability automate;
    std::vector<std::string> wrap;
};
BOOST_DESCRIBE_STRUCT(Abilities, (), (name, read, type, automate, wrap))

// Whether a session can be read, typed at and automated, and if not, why.
struct Examine {
    Target target;
    using Result = Abilities;
    static Operation declaration() { return {.name = "examine"}; }
};
BOOST_DESCRIBE_STRUCT(Examine, (), (target))

struct Evidence {
    std::string source;
    std::string finding;
};
BOOST_DESCRIBE_STRUCT(Evidence, (), (source, finding))

struct Explanation {
    SessionName name;
    State state = State::unknown;
    std::optional<std::string> agent;
    std::optional<std::string> rule;
    std::vector<Evidence> evidence;
    std::optional<Proposal> dialog;
};
BOOST_DESCRIBE_STRUCT(Explanation, (), (name, state, agent, rule, evidence, dialog))

struct Explain {
    Target target;
    using Result = Explanation;
    static Operation declaration() {
        return {.name = "explain",
                .help = "Show the evidence for a session's state, and the rule that decided",
                .example = "muntin explain api",
                .parameters = {target_parameter}};
    }
};
BOOST_DESCRIBE_STRUCT(Explain, (), (target))

using ViewingOperations = boost::mp11::mp_list<List, OpenDashboard, Watch, Status, Find, FindAll, Read, Preview, Locate,
                                               SetIdleSize, Examine, Explain>;

} // namespace muntin::protocol::op
