#pragma once

#include "cli/command.hpp"

namespace muntin::cli {

// What another machine's runtime starts here through ssh. It speaks on standard input and output, as
// protocol/remote_link.hpp says, and is an ordinary client of this machine's runtime and hosts.
ExitCode relay(const Call& call);

} // namespace muntin::cli
