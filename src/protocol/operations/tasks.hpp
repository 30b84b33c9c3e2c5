#pragma once

#include "protocol/launch.hpp"
#include "protocol/operation.hpp"

// Starting a task and checking its work. Clients do both, and tell the runtime how they go.
namespace muntin::protocol::op {

// What the user asks for in a new task.
struct TaskOptions {
    std::string prompt;
    // One is made from the prompt if there is none.
    std::optional<std::string> name;
    // By default it is the name.
    std::optional<std::string> branch;
    // Several make a race.
    std::vector<std::string> profiles;
    std::optional<std::string> base;
    // The rest is as in LaunchOptions.
    std::optional<Path> folder;
    Path default_folder = ".";
    std::optional<Size> first_size;
    std::vector<vt::PaletteEntry> palette;
};
BOOST_DESCRIBE_STRUCT(TaskOptions, (),
                      (prompt, name, branch, profiles, base, folder, default_folder, first_size, palette))

struct StartedTask : SessionInfo {
    // What the user should know, such as that the project's set-up was not run.
    std::vector<std::string> notices;
};
BOOST_DESCRIBE_STRUCT(StartedTask, (SessionInfo), (notices))

struct RemoteTask {
    Target target;
    TaskOptions options;
    using Result = std::vector<StartedTask>;
    static Operation declaration() { return by_relay("remote-task", Access::drive); }
};
BOOST_DESCRIBE_STRUCT(RemoteTask, (), (target, options))

struct CheckReport {
    bool passed = false;
    int exit_code = 0;
    std::vector<std::string> command;
    // The end of it.
    Verbatim output;
};
BOOST_DESCRIBE_STRUCT(CheckReport, (), (passed, exit_code, command, output))

// There is no result if the project has no check.
struct RemoteCheck {
    Target target;
    using Result = std::optional<CheckReport>;
    static Operation declaration() { return by_relay("remote-check", Access::drive); }
};
BOOST_DESCRIBE_STRUCT(RemoteCheck, (), (target))

// Shows the session's check as running until its result is noted, or the caller goes. An event says that it shows,
// and gives the id of the tree that the files make.
struct HoldCheck {
    Target target;
    using Result = Nothing;
    using Event = std::string;
    static Operation declaration() {
        return {.name = "hold-check", .access = Access::drive, .time_limit = unlimited, .ends_with_caller = true};
    }
};
BOOST_DESCRIBE_STRUCT(HoldCheck, (), (target))

struct NoteCheck {
    Target target;
    bool passed = false;
    std::string tree_at_start;
    using Result = Nothing;
    static Operation declaration() { return {.name = "note-check", .access = Access::drive}; }
};
BOOST_DESCRIBE_STRUCT(NoteCheck, (), (target, passed, tree_at_start))

// The set-up that ran in the session's pane has ended. Unless it failed, the agent is about to take its place.
struct NoteSetUp {
    Target target;
    std::optional<std::string> failure;
    using Result = Nothing;
    static Operation declaration() { return {.name = "note-set-up", .access = Access::drive}; }
};
BOOST_DESCRIBE_STRUCT(NoteSetUp, (), (target, failure))

using TaskOperations = boost::mp11::mp_list<HoldCheck, NoteCheck, NoteSetUp>;

} // namespace muntin::protocol::op
