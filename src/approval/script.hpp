#pragma once

#include "approval/word.hpp"

namespace muntin::approval {

// A simple command. Any of its lists may be empty.
struct Command {
    std::vector<Word> assignments;
    std::vector<Word> words;
    // The files that its redirections write.
    std::vector<Word> writes;
};

struct Script {
    // Every simple command, however it is joined or nested. Those inside a word come before that word's own.
    std::vector<Command> commands;
    bool loops = false;
    // If not empty, why the rest could not be read with certainty.
    std::string doubt;
};

// Far beyond what anybody could review in a dialog.
inline constexpr std::size_t longest_script = 128 << 10;
inline constexpr std::size_t most_commands = 256;
inline constexpr int deepest_nesting = 16;

// Splits a command line as a shell would. Nothing is run or expanded.
Script split_script(std::string_view text);

} // namespace muntin::approval
