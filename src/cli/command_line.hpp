#pragma once

#include "cli/command.hpp"

namespace muntin::cli {

inline constexpr std::string_view exit_codes = "0 done, 1 failed, 2 bad usage or config, 3 refused, 4 timed out,\n"
                                               "5 no such target, 6 the agent is waiting for you.";

// The options that every command takes.
const std::vector<protocol::Parameter>& global_parameters();

// As it is typed: "--own-pane".
std::string option_name(const protocol::Parameter& parameter);

// Parses the words after the program's name and runs the command, which is the first if none is named.
// An error is printed as one line.
ExitCode run_command_line(std::vector<std::string> words, const std::vector<Command>& commands);

} // namespace muntin::cli
