#include "approval/yolo/inspection.hpp"

#include "approval/paths.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/network.hpp"
#include "approval/yolo/shell.hpp"
#include "base/error.hpp"
#include "base/home_folder.hpp"
#include "base/text.hpp"
#include "git/workspace.hpp"

#include <utility>

namespace muntin::approval {
namespace {

// A step is about one look-up of a path, so this is some tenths of a second.
constexpr std::size_t most_steps = 20'000;

Path resolved(const Path& path) {
    return real_path(path).value_or(path);
}

} // namespace

Inspection::Inspection(const Request& asked, const UserRules& user_rules)
    : request(asked), rules(user_rules), workspace(resolved(asked.workspace)),
      home(resolved(home_folder(asked.environment))),
      temporary_folders{resolved("/tmp"), resolved("/var/tmp"),
                        resolved(variable(asked.environment, "TMPDIR").value_or("/tmp"))} {}

void Inspection::risk(const std::string& cause) {
    if (concerns.risk.empty())
        concerns.risk = cause;
}

void Inspection::unseen(const std::string& cause) {
    if (concerns.unseen.empty())
        concerns.unseen = cause;
}

Concerns Inspection::apart(const std::function<void()>& look) {
    auto before = std::exchange(concerns, {});
    look();
    return std::exchange(concerns, std::move(before));
}

void Inspection::spend(std::size_t steps) {
    m_steps += steps;
    if (m_steps > most_steps)
        throw Error("it has too many parts");
    m_pacer.pause_if_due();
}

bool Inspection::rules_allow(const Path& file) {
    const auto decision = rules.weigh_write(file);
    if (decision && decision->action != Action::allow)
        risk("changes a guarded file: " + decision->reason);
    return decision && decision->action == Action::allow;
}

Repository& Inspection::repository_at(const Path& folder) {
    const auto top = git::checkout_of(folder);
    return m_repositories.try_emplace(top, top, request.environment).first->second;
}

Call Call::in_folder(const std::string& name) const {
    auto moved = *this;
    moved.folder = is_known(name) ? folder / name : Path(mark::unknown);
    return moved;
}

std::optional<std::string> concern_about(const Request& request, const UserRules& rules) {
    Inspection inspection(request, rules);
    const Call call{inspection, request.folder};
    const auto file = expanded_path(request.subject, request.environment);
    if (request.tool == "command")
        inspect_shell_text(call, request.subject);
    else if (request.tool == "edit")
        check_write(call, request.subject.starts_with('~') && file.is_relative() ? mark::unknown : file.native());
    else if (request.tool == "read")
        check_read(call, file, Depth::recursive);
    else if (request.tool == "fetch")
        check_fetch(call, request.subject);
    else if (request.tool == "mcp")
        return "what the MCP tool " + quoted_text(request.subject) + " does cannot be seen";
    else
        return "muntin does not know the class of tool " + quoted_text(request.tool);
    for (const auto& text : std::exchange(inspection.traps, {}))
        inspection.risk(inspection.apart([&] { inspect_shell_text(call.in_folder(mark::unknown), text); }).risk);
    const auto& cause = inspection.concerns.worst();
    if (cause.empty())
        return std::nullopt;
    return request.tool == "command" ? cause : "it " + cause;
}

} // namespace muntin::approval
