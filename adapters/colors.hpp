#pragma once

#include "base/environment.hpp"

namespace muntin::adapters {

// Whether the variables name a multiplexer whose panes take 24-bit colour, whatever TERM says.
bool pane_takes_any_color(const Environment& environment);

} // namespace muntin::adapters
