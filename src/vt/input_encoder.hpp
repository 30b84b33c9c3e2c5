#pragma once

#include "vt/events.hpp"
#include "vt/modes.hpp"

namespace muntin::vt {

// Appends what a program with these modes reads for the event; nothing, for an event that it has not asked for.
// A paste cannot close its own brackets.
void encode_input(const InputEvent& event, const InputModes& modes, std::string& bytes);

} // namespace muntin::vt
