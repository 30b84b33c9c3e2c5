#pragma once

#include "agents/reading.hpp"
#include "vt/screen_image.hpp"

namespace muntin::agents {

// How often the screen shows the start of this prompt, outside the composer or dialog that the reading is about.
// An agent repeats a prompt above its work once it has taken it.
std::size_t echoes_of(std::string_view prompt, const vt::ScreenImage& screen, const Reading& reading);

} // namespace muntin::agents
