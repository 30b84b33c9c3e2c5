#include "agents/ask_rules.hpp"

#include "agents/claude/claude.hpp"
#include "agents/stored_rows.hpp"
#include "base/format.hpp"

namespace muntin::agents {
namespace {

// The text of each level of settings, after the name to give it.
std::vector<std::pair<std::string, std::string>> all_settings(const Permission& permission) {
    std::vector<Path> files{Claude::home(permission.launch.environment) / "settings.json",
                            Claude::home(permission.launch.environment) / "remote-settings.json"};
    for (const Path managed : {"/etc/claude-code", "/Library/Application Support/ClaudeCode"}) {
        files.push_back(managed / "managed-settings.json");
        std::ranges::move(files_ending(managed / "managed-settings.d", ".json"), std::back_inserter(files));
    }
    for (const auto& folder : permission.project_folders) {
        files.push_back(folder / ".claude/settings.json");
        files.push_back(folder / ".claude/settings.local.json");
    }

    std::vector<std::pair<std::string, std::string>> settings;
    const Reporting none;
    Launcher launcher{permission.launch, 0, none};
    if (const auto given = launcher.launch.arguments.empty() ? std::nullopt : launcher.take_option("--settings"))
        settings.emplace_back("--settings", read_settings(permission.launch.folder / *given).value_or(*given));
    for (const auto& file : files) {
        if (auto text = read_settings(file))
            settings.emplace_back(quoted_path(file), *std::move(text));
    }
    return settings;
}

bool fits_address(std::string_view domain, std::string_view address) {
    static const Pattern host(R"(\w+://([^/?#]*@)?(?P<host>[^/?#:]+))");
    const auto found = host.captures(address);
    return found.empty() || fits_command(domain, found.front().text);
}

// A rule is "Tool" or "Tool(pattern)".
bool rule_fits(std::string_view rule, const Permission& permission) {
    static const std::map<std::string_view, ToolClass> classes{
        {"Bash", ToolClass::command},  {"PowerShell", ToolClass::command}, {"Edit", ToolClass::edit},
        {"Write", ToolClass::edit},    {"MultiEdit", ToolClass::edit},     {"NotebookEdit", ToolClass::edit},
        {"Read", ToolClass::read},     {"Grep", ToolClass::read},          {"Glob", ToolClass::read},
        {"WebFetch", ToolClass::fetch}};
    const auto& subject = permission.dialog.subject.unescaped();
    const auto tool = rule.substr(0, rule.find('('));
    const auto known = classes.find(tool);
    if (known == classes.end())
        return tool == "*" ||
               (permission.dialog.tool != ToolClass::command && subject.starts_with(formatted("{} ", tool)));
    if (known->second != permission.dialog.tool)
        return false;
    if (tool == rule || !rule.ends_with(')'))
        return true;
    std::string pattern(rule.substr(tool.size() + 1, rule.size() - tool.size() - 2));
    if (known->second == ToolClass::command)
        return fits_command(pattern.ends_with(":*") ? pattern.replace(pattern.size() - 2, 1, " ") : pattern, subject);
    if (known->second == ToolClass::fetch)
        return fits_address(pattern.substr(pattern.find(':') + 1), subject);
    // One slash starts from the project, and two from the root.
    return fits_file(pattern.substr(pattern.starts_with('/') ? 1 : 0), permission);
}

} // namespace

std::optional<std::string> Claude::users_ask_rule(const Permission& permission) const {
    for (const auto& [source, text] : all_settings(permission)) {
        for (const auto& rule : JsonView::parse(text)["permissions"]["ask"].items()) {
            if (rule_fits(rule.text(), permission))
                return formatted("{} in {}", quoted_text(rule.text()), source);
        }
    }
    return std::nullopt;
}

} // namespace muntin::agents
