#pragma once

#include "base/environment.hpp"

namespace muntin::client {

// Leaves out the variables that name the caller's terminal, pane or agent, which would mislead a program in ours.
Environment without_caller(Environment environment);

} // namespace muntin::client
