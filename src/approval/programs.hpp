#pragma once

#include "approval/word.hpp"

#include <optional>

// How well-known programs read their arguments.
namespace muntin::approval {

// A program that runs the rest of its arguments as a command.
struct Wrapper {
    std::string_view name;
    // The options that leave the command as it is, separated by spaces: those without a value, and those with.
    std::string_view flags;
    std::string_view settings;
    // How many come before the command.
    std::size_t operands = 0;
    // Whether NAME=value may come before the command.
    bool assigns = false;

    // Nothing if it is not certain where the command starts.
    std::optional<Words> command_in(Words arguments) const;
};

const Wrapper* find_wrapper(std::string_view program);

// For the likes of `uv run` and `docker exec`, whose options are too many to know: each tail that may be the command.
std::vector<Words> commands_carried(std::string_view program, Words arguments);

// Whether a write to this name changes no file.
bool is_output_device(std::string_view name);

// The files that the program would change or remove. It errs towards too many.
std::vector<Word> files_written(std::string_view program, Words arguments);

} // namespace muntin::approval
