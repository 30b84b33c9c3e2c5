#include "ui/terminfo.hpp"

#include "adapters/colors.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#define NCURSES_NOMACROS
#include <curses.h>
#include <term.h>

namespace muntin::ui {
namespace {

// These all understand xterm's sequences, and their own entries are often missing on the far side of ssh.
bool is_like_xterm(std::string_view name) {
    static constexpr auto families = std::to_array<std::string_view>(
        {"xterm-ghostty", "xterm-kitty", "tmux", "wezterm", "alacritty", "foot", "ghostty", "contour", "rio"});
    return std::any_of(families.begin(), families.end(), [&](auto family) { return name.starts_with(family); });
}

bool load_entry(const std::string& name) {
    int status = 0;
    return ::setupterm(name.c_str(), STDOUT_FILENO, &status) == OK;
}

bool has_string(const char* capability) {
    const auto value = reinterpret_cast<std::intptr_t>(::tigetstr(capability));
    return value != 0 && value != -1;
}

vt::ColorDepth color_depth(const std::string& name, const Environment& environment) {
    const auto colors = ::tigetnum("colors");
    const auto claim = variable(environment, "COLORTERM");
    if (claim == "truecolor" || claim == "24bit" || colors > 256 || is_like_xterm(name) ||
        adapters::pane_takes_any_color(environment))
        return vt::ColorDepth::direct;
    if (colors == 256)
        return vt::ColorDepth::indexed;
    if (colors >= 16)
        return vt::ColorDepth::sixteen;
    return colors >= 8 ? vt::ColorDepth::eight : vt::ColorDepth::none;
}

// The locale is judged by its name, since it is often not installed where ssh has brought that name.
bool speaks_utf8(const Environment& environment) {
    for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
        if (const auto locale = variable(environment, name))
            return contains(*locale, "UTF") || contains(*locale, "utf");
    }
    // With no locale at all, as in most containers, the terminal is still almost surely UTF-8.
    return true;
}

} // namespace

vt::Capabilities terminal_capabilities(const Environment& environment) {
    constexpr std::string_view advice = "; set TERM to your terminal's name, or to xterm-256color";
    const auto name = variable(environment, "TERM");
    if (!name)
        throw Error("TERM is not set" + std::string(advice));
    if (!load_entry(*name) && !(is_like_xterm(*name) && load_entry("xterm-256color")))
        throw Error("TERM is " + quoted_text(*name) + ", which terminfo does not know" + std::string(advice));
    if (!has_string("cup"))
        throw Error("TERM is " + quoted_text(*name) + ", which cannot move its cursor" + std::string(advice));
    const auto colors = color_depth(*name, environment);
    return {.colors = colors,
            .styled_underlines = has_string("Smulx") || colors == vt::ColorDepth::direct,
            .links = colors >= vt::ColorDepth::indexed,
            .erases_with_background = ::tigetflag("bce") > 0,
            .utf8 = speaks_utf8(environment)};
}

} // namespace muntin::ui
