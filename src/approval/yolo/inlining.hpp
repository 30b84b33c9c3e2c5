#pragma once

#include "approval/script.hpp"

namespace muntin::approval {

// The script's commands in an order in which they can be followed. A function's body comes after each call of it.
// What traps run comes last, and so do the functions that nothing is seen to call. Nothing if there are too many.
std::optional<std::vector<Command>> inline_functions_and_traps(const Script& script);

// Whether these words, which follow a trap's text, name only ways in which the shell ends.
bool only_endings(std::span<const std::string> signals);

} // namespace muntin::approval
