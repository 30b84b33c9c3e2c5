#pragma once

#include "agents/agent.hpp"
#include "vt/screen_image.hpp"

namespace muntin::agents {

// The screen in a saved capture: plain or ANSI rows as `tmux capture-pane` writes them, with LF or CRLF.
// With no size it is as wide as its widest row and as tall as its rows are many.
vt::ScreenImage screen_from_capture(std::string_view capture, std::optional<Size> size = std::nullopt);

// What one screen and its title say, with nothing known of the time before.
Reading classify(const Agent& agent, const vt::ScreenImage& screen);

} // namespace muntin::agents
