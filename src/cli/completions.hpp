#pragma once

#include "cli/command.hpp"

namespace muntin::cli {

// `completions SHELL`, and the hidden command by which those scripts ask what may come next. Since the answers come
// from `commands`, which must outlive the result, they cannot drift from the command line.
std::vector<Command> completion_commands(const std::vector<Command>& commands);

} // namespace muntin::cli
