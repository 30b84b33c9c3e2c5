#pragma once

#include "cli/command.hpp"

namespace muntin::cli {

ExitCode configure(const Invocation& invocation);

// On standard error, for a command whose result the config's notices may explain.
void print_notices(client::Context& context);

} // namespace muntin::cli
