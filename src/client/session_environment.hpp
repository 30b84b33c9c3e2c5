#pragma once

#include "base/environment.hpp"

namespace muntin::client {

// Set for the programs of a restricted caller, which it goes on marking after their session has ended or been removed.
inline constexpr std::string_view restricted_variable = "MUNTIN_RESTRICTED";

// Leaves out the variables that name the caller's terminal, pane or agent, which would mislead a program in ours.
Environment without_caller(Environment environment);

} // namespace muntin::client
