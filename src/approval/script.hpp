#pragma once

#include "approval/word.hpp"

namespace muntin::approval {

// A stretch of a script that may not run, that runs again, or whose changes to the shell end with it.
struct Block {
    // An `on_success` block follows `&&`.
    enum class Kind { branch, on_success, loop, subshell };

    int id = 0;
    Kind kind = Kind::branch;

    bool operator==(const Block&) const = default;
};

using Blocks = std::vector<Block>;

struct Redirection {
    Word file;
    bool appends = false;
};

// A simple command. Any of its lists may be empty.
struct Command {
    std::vector<Word> assignments;
    std::vector<Word> words;
    // The files that its redirections write.
    std::vector<Redirection> writes;
    std::vector<Word> reads;
    // A here-document or here-string.
    std::optional<Word> input;
    // Whether it reads from a pipe, and where in the script the command is that fills the pipe, if one does.
    bool piped = false;
    std::optional<std::size_t> feeder;
    // In the head of a `for` loop, what its variable runs through.
    std::optional<std::vector<Word>> loop_values;
    // Those that it is in, outermost first.
    Blocks blocks;

    // As it is spelled for rules.
    std::string text() const;
};

struct Script {
    // Every simple command, however it is joined or nested. Those inside a word come before that word's own.
    std::vector<Command> commands;
    bool loops = false;
    // It has `[[`, `case`, arithmetic on variables or the like, whose meaning a pattern for one part cannot see.
    bool advanced = false;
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
