#pragma once

#include "base/environment.hpp"
#include "vt/capabilities.hpp"

namespace muntin::ui {

// Returns what the terminal that TERM names can show. Throws if it is unknown, or cannot move its cursor.
vt::Capabilities terminal_capabilities(const Environment& environment);

} // namespace muntin::ui
