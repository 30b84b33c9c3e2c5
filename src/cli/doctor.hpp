#pragma once

#include "cli/command.hpp"

namespace muntin::cli {

ExitCode doctor(const Call& call);

} // namespace muntin::cli
