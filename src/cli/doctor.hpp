#pragma once

#include "cli/command.hpp"

namespace muntin::cli {

ExitCode doctor(const Invocation& invocation);

} // namespace muntin::cli
