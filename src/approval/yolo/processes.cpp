#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/inlining.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "approval/yolo/shell.hpp"
#include "approval/yolo/variables.hpp"
#include "base/process_table.hpp"
#include "base/text.hpp"

#include <algorithm>

// Commands about processes and the shell itself.
namespace muntin::approval {
namespace {

// A server that an agent started has no terminal, while agents, shells and editors have one.
bool is_workspace_process(const Call& call, const std::string& number) {
    const auto pid = parse_number<pid_t>(number).value_or(0);
    const auto process = pid > 1 ? process_info(pid) : std::nullopt;
    const auto folder = process ? process_folder(pid) : std::nullopt;
    return folder && !process->terminal && place_of(call.inspection, *folder) == Place::workspace &&
           !pattern("process that holds terminals").matches(process->name);
}

void inspect_kill(Call& call) {
    auto targets = call.arguments;
    if (!targets.empty() && is_among(targets.front(), "-0 -l"))
        return;
    if (!targets.empty() && targets.front().starts_with('-'))
        targets = tail(targets, is_among(targets.front(), "-s -n") ? 2 : 1);
    if (targets.empty())
        call.unseen("names no process that can be seen");
    for (const auto& target : targets) {
        if (target != mark::own_process && !target.starts_with('%') && !is_workspace_process(call, target))
            call.risk("ends a process that cannot be seen to be this workspace's");
    }
}

void inspect_printenv(Call& call) {
    const Options options(call.arguments);
    const auto is_secret = [](const auto& name) { return !is_known(name) || pattern("secret variable").matches(name); };
    if (options.operands().empty() || std::ranges::any_of(options.operands(), is_secret))
        call.risk("prints the environment, which may hold credentials");
}

void inspect_set(Call& call) {
    if (call.arguments.empty())
        call.risk("prints the environment, which may hold credentials");
}

void inspect_eval(Call& call) {
    call.unseen("runs a command that cannot be seen");
}

// For a trap that was not inlined, such as one whose text has variables filled in. Its folder is that of a later time.
void inspect_trap(Call& call) {
    const auto text = call.arguments.empty() ? "" : call.arguments.front();
    if (text.empty() || is_among(text, "- -p -l"))
        return;
    if (!is_known(text) || text.find_first_of("$`") != std::string::npos || !only_endings(tail(call.arguments, 1)))
        return call.unseen("runs a command later, which cannot be seen");
    inspect_command_line(call.in_folder(mark::unknown), text);
    call.inspection.traps.insert(text);
}

void inspect_jobs(Call& call) {
    if (Options(call.arguments).has("-x"))
        inspect_eval(call);
    else if (Options(call.arguments).has("-p"))
        call.output = mark::own_process;
}

void inspect_cross_env(Call& call) {
    call.arguments.insert(call.arguments.begin(), "env");
    call.output = launch(call, call.arguments);
}

} // namespace

Handlers process_handlers() {
    return {{"kill", inspect_kill},          {"printenv", inspect_printenv}, {"set", inspect_set},
            {"eval", inspect_eval},          {"trap", inspect_trap},         {"jobs", inspect_jobs},
            {"cross-env", inspect_cross_env}};
}

} // namespace muntin::approval
