#pragma once

#include "vt/terminal.hpp"

namespace muntin::vt {

// A terminal that shows what a multiplexer captured: rows ended by LF, plain or with SGR.
// Rows beyond the size go into its history.
Terminal replay_capture(std::string_view capture, Size size);

} // namespace muntin::vt
