#include "client/session_environment.hpp"

#include "adapters/detection.hpp"
#include "agents/catalog.hpp"

#include <algorithm>
#include <array>

namespace muntin::client {
namespace {

bool names_a_terminal(std::string_view name) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"COLUMNS", "LINES", "GPG_TTY", "SSH_TTY", "STY", "WINDOW", "WINDOWID", "TERMCAP", "TERM_SESSION_ID",
         "TERM_FEATURES", "TERMINAL_EMULATOR", "VTE_VERSION", "WT_SESSION", "WT_PROFILE_ID", "MUNTIN_SESSION",
         "MUNTIN_SESSION_ID"});
    static constexpr auto prefixes =
        std::to_array<std::string_view>({"TERM_PROGRAM", "LC_TERMINAL", "ALACRITTY_", "GHOSTTY_", "GNOME_TERMINAL_",
                                         "KITTY_", "KONSOLE_", "XTERM_", "ZELLIJ"});
    return std::find(names.begin(), names.end(), name) != names.end() ||
           std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return name.starts_with(prefix); });
}

} // namespace

Environment without_caller(Environment environment) {
    std::erase_if(environment, [](const auto& entry) {
        const auto& name = entry.first;
        return name == restricted_variable || names_a_terminal(name) || adapters::names_a_pane(name) ||
               agents::names_an_agent_session(name);
    });
    return environment;
}

} // namespace muntin::client
