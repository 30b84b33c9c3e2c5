#pragma once

#include "cli/command.hpp"

namespace muntin::cli {

inline constexpr std::array<std::string_view, 5> config_verbs{"check", "edit", "try", "trust", "schema"};

ExitCode configure(const Invocation& invocation);

// On standard error, for a command whose result the config's notices may explain.
void print_notices(client::Context& context);

} // namespace muntin::cli
