#pragma once

#include "protocol/host_messages.hpp"

namespace muntin::protocol {

// Brings a copy of a host's screen up to date. The frame is left with the rows that it replaced, as storage to reuse.
void apply_frame(Frame& frame, vt::ScreenImage& screen);

} // namespace muntin::protocol
