#pragma once

#include "agents/agent.hpp"
#include "vt/screen_image.hpp"

namespace muntin::agents {

// What the rows alone say. A Tracker weighs this against the title and the agent's reports.
Reading read_screen(const Agent& agent, const vt::ScreenImage& screen);

} // namespace muntin::agents
