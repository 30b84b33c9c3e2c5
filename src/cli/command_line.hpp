#pragma once

#include "cli/command.hpp"

#include <span>

namespace muntin::cli {

// The options that every command takes.
const std::vector<protocol::Parameter>& global_parameters();

// As it is typed: "--own-pane".
std::string option_name(const protocol::Parameter& parameter);

// Parses the words after the program's name and runs the command, which is the first if none is named.
// An error is printed as one line.
ExitCode run_command_line(std::vector<std::string> words, const std::vector<Command>& commands);

} // namespace muntin::cli
