#include "protocol/operations.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::protocol {
namespace {

using Type = Parameter::Type;
using Use = Parameter::Use;

constexpr Parameter target = target_parameter;
constexpr Parameter servers = servers_parameter;

std::vector<Operation> session_operations() {
    return {
        {"list",
         Access::read,
         "List the sessions",
         "muntin list --all --json",
         {{"all", Type::flag, "Also archived sessions, and agents in your other panes"}, servers}},
        {"status", Access::read, "Describe one session", "muntin status api --json", {target}},
        {"read",
         Access::read,
         "Print a session's screen",
         "muntin read api --history",
         {target,
          {"history", Type::flag, "Start with the lines that have scrolled off, and rejoin wrapped lines"},
          {"ansi", Type::flag, "Keep colours and attributes"}}},
        {"keys",
         Access::operate,
         "Press keys in a session, with no checks",
         "muntin keys api C-c Up Enter",
         {target,
          {"literal", Type::flag, "Type the arguments as text"},
          {"keys", Type::texts, "A character, or a name such as Enter, Escape, Up, F5, C-c, M-x or S-Tab",
           Use::argument, "KEY"}}},
        {"stop",
         Access::drive,
         "End a session's program: interrupt, end of input, hang-up, then kill",
         "muntin stop api",
         {target}},
        {"archive", Access::drive, "Stop a session and hide it, keeping its screen", "muntin archive api", {target}},
        {"remove",
         Access::drive,
         "Stop a session, or cancel a queued one, and forget it",
         "muntin remove api",
         {target}},
        {"close-all",
         Access::operate,
         "Deny open dialogs, drop the queue, and end every session by its agent's own exit keys",
         "muntin close-all --graceful",
         {{"graceful", Type::flag, "First interrupt running turns, and let them wind down"}}},
        {"diff",
         Access::read,
         "Print a session's work since its branch point, committed or not",
         "muntin diff api",
         {target}},
        {"adopt",
         Access::drive,
         "Name a pane that muntin did not start, and keep watching it",
         "muntin adopt %19 --name api",
         {{"target", Type::target, "A pane, such as %19, 0:2.3 or wezterm:7", Use::argument, "PANE"},
          {"name", Type::text, "What to call it; by default, after its program", Use::option, "NAME"}}},
        {"release", Access::operate, "Let go of an adopted pane, leaving it running", "muntin release api", {target}},
        {"observe",
         Access::read,
         "Give a bounded sample of events, by default the latest, and then the state of the sessions",
         "muntin observe api --events 5 --timeout 60",
         {{"target", Type::target, "Only this session", Use::optional_argument, "T"},
          {"events", Type::integer, "At most this many; 20 by default", Use::option, "N"},
          {"after", Type::integer, "Those that follow the event with this number", Use::option, "SEQ"},
          {"timeout", Type::seconds, "Collect new ones for up to this long", Use::option, "SECONDS"}}},

        // Waits for events after that number, and returns a page of them.
        {.name = "next-events", .parameters = {target, {"after", Type::integer}, timeout_parameter}},
        // Fails for a caller that may not answer, ahead of what a client does by itself.
        {.name = "require-operator", .access = Access::operate, .parameters = {{"action", Type::text}}},
        // For the record: a server has refused its caller this operation.
        {.name = "note-refusal",
         .access = Access::drive,
         .parameters = {{"action", Type::text}, {"reason", Type::text}}},
        // Records a session and starts the program that its host is holding.
        {.name = "start",
         .access = Access::drive,
         .parameters =
             {{"session", Type::data}, {"name_stem", Type::text}, {"resumes", Type::flag}, {"size", Type::text}}},
        // How a session was started and what conversation it has now, for a client that will resume or fork it.
        {.name = "recipe", .parameters = {target}},
        // The config has changed.
        {.name = "reconsider"},
        // Lets a project's muntin.json be used for as long as it holds this text.
        {.name = "trust", .access = Access::operate, .parameters = {{"file", Type::text}, {"text", Type::text}}},
        // Takes a session out of the queue, and forgets it only if it has never run.
        {.name = "cancel", .access = Access::drive, .parameters = {target}},
        // For a session that is about to start in the container that this command would take down.
        {.name = "hold-container", .access = Access::drive, .parameters = {{"down", Type::texts}}},
        // Where a session is, for a client that is about to show it.
        {.name = "locate", .access = Access::operate, .parameters = {target, servers, {"await_pane", Type::data}}},
        // As `list`, for a client that will go on to type at hosts directly.
        {.name = "open-dashboard", .access = Access::operate},
        // A pane's screen as the last tick captured it, once it has changed more than `seen` times.
        {.name = "preview", .parameters = {target, {"seen", Type::integer}}},
        // Sends the sessions now, and again whenever they change.
        {.name = "watch", .parameters = {servers, {"config_file", Type::text}, {"all", Type::flag}}},
        // The size for sessions that nobody is looking at.
        {.name = "rest-at", .access = Access::drive, .parameters = {{"size", Type::text}}},
        // Whether a session can be read, typed at and automated, and if not, why.
        {.name = "examine", .parameters = {target}},
        // Keeps the runtime from leaving when it has nothing to watch.
        {.name = "runtime-start", .access = Access::drive},
        {.name = "runtime-status"},
        {.name = "runtime-stop", .access = Access::drive},
    };
}

} // namespace

const std::vector<Operation>& operations() {
    static const auto table = [] {
        auto all = session_operations();
        for (const auto group : {agent_operations, automation_operations, remote_operations}) {
            for (auto& operation : group())
                all.push_back(std::move(operation));
        }
        return all;
    }();
    return table;
}

const Parameter& parameter_named(const Operation& operation, std::string_view name) {
    const auto found = std::ranges::find(operation.parameters, name, &Parameter::name);
    if (found != operation.parameters.end())
        return *found;
    std::vector<std::string> names;
    for (const auto& parameter : operation.parameters)
        names.emplace_back(parameter.name);
    throw Error(ExitCode::bad_usage, quoted_text(operation.name) + " takes no " + quoted_text(name) +
                                         (names.empty() ? "" : ", only " + join(names, ", ")));
}

const Operation& operation_named(std::string_view name) {
    for (const auto& operation : operations()) {
        if (operation.name == name)
            return operation;
    }
    throw Error(ExitCode::bad_usage, "there is no operation " + quoted_text(name));
}

} // namespace muntin::protocol
