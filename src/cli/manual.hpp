#pragma once

#include "cli/command.hpp"

namespace muntin::cli {

// The hidden command that prints the manual page. Its options and commands come from `commands`, which must outlive
// the result, so the page cannot drift from the command line.
Command manual_command(const std::vector<Command>& commands);

} // namespace muntin::cli
