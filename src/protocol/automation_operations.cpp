#include "protocol/operations.hpp"

namespace muntin::protocol {
namespace {

using Type = Parameter::Type;
using Use = Parameter::Use;

constexpr Parameter one_session{"target", Type::target, "A session's name, or a pane such as %19",
                                Use::optional_argument, "T"};
constexpr Parameter workspace{"workspace", Type::text, "The repository that holds this folder, with its worktrees",
                              Use::option, "DIR"};
constexpr Parameter all{"all", Type::flag, "Every session, also those that start later"};

} // namespace

std::vector<Operation> automation_operations() {
    return {
        {"yolo-start",
         Access::operate,
         "Allow, once each, the permissions for work inside the workspace",
         "muntin yolo start api --for 8h",
         {one_session,
          workspace,
          all,
          {"for", Type::text, "Stop after 30m, 8h or 2d, say", Use::option, "SPAN"},
          {"unattended", Type::flag, "Deny what would wait for you, and have the agent go on without it"}}},
        {"yolo-stop", Access::operate, "Turn yolo off", "muntin yolo stop --all", {one_session, workspace, all}},
        {"yolo-status",
         Access::read,
         "Say where yolo is on and until when, and what it has denied",
         "muntin yolo status",
         {one_session, workspace, all}},
        {"prepare-prompt",
         Access::drive,
         "Stage a prompt for a session or a workspace, for `editor-helper` to hand to the agent",
         "muntin prepare-prompt api --text 'Review the diff'",
         {one_session,
          workspace,
          {"text", Type::text, "The prompt; it replaces one that is staged there", Use::option, "TEXT"},
          {"clear", Type::flag, "Drop the staged prompt instead"}}},

        // Removes and returns what is staged for the caller's session, or else for its folder's workspace.
        {.name = "take-staged",
         .access = Access::drive,
         .parameters = {one_session, {"folder", Type::text}, {"draft", Type::text}}},
        // Sends a prompt, stands by its turn, and gives how that ended and its reply. With the same id it only goes on
        // standing by. `approving` is "rules", "yolo" or "nothing"; `fresh` is for a session started for this prompt.
        {.name = "take-turn",
         .access = Access::drive,
         .parameters = {target_parameter,
                        {"text", Type::text},
                        {"id", Type::text},
                        {"approving", Type::text},
                        {"fresh", Type::flag},
                        {"trust", Type::flag},
                        {"raw", Type::flag},
                        {"running_ms", Type::integer},
                        {"progress", Type::flag},
                        timeout_parameter},
         .ends_with_caller = true},
        // As `remove`, but the agent is let go by its own exit keys, so that it stores its conversation whole.
        {.name = "retire", .access = Access::drive, .parameters = {target_parameter}},
    };
}

} // namespace muntin::protocol
