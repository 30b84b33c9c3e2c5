#include "agents/permission.hpp"

#include "agents/vendor.hpp"
#include "base/format.hpp"

namespace muntin::agents {

std::vector<std::string_view> subjects_of(const Dialog& dialog) {
    const std::string_view subject = dialog.subject.unescaped();
    return dialog.several ? split(subject, '\n') : std::vector{subject};
}

bool lacks_folder(const Agent& agent, const Dialog& dialog) {
    if (dialog.kind != DialogKind::permission || !dialog.folder.empty() || !agent.vendor->chooses_folders())
        return false;
    if (dialog.tool != ToolClass::edit && dialog.tool != ToolClass::read)
        return dialog.tool == ToolClass::command;
    return std::ranges::any_of(subjects_of(dialog), [](std::string_view file) { return !file.starts_with('/'); });
}

bool is_incomplete(const Agent& agent, const Dialog& dialog) {
    if (dialog.kind != DialogKind::permission || !dialog.folder.empty() || !agent.vendor->chooses_folders())
        return false;
    return lacks_folder(agent, dialog) || !dialog.exact() || dialog.tool == ToolClass::other;
}

std::optional<Dialog> stored_request(const Agent& agent, const Conversation& conversation, const Dialog& shown,
                                     const Clues& clues) {
    const auto fitting = agent.vendor->pending_requests(conversation, shown, clues);
    if (fitting.empty() || fitting.front().folder.empty() ||
        std::ranges::count(fitting, fitting.front()) != std::ssize(fitting))
        return std::nullopt;
    return fitting.front();
}

std::optional<std::string> why_user_asks(const Agent& agent, const Permission& permission) {
    if (const auto rule = agent.vendor->users_ask_rule(permission))
        return formatted("your settings for {} say to ask: {}", agent.name, *rule);
    if (permission.dialog.guarded)
        return formatted("a rule or hook of yours has {} ask about it", agent.name);
    return std::nullopt;
}

} // namespace muntin::agents
