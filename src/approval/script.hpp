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
    // A `call` is of a function, and a `trap` is one whose text was read. Only inlining gives these two.
    enum class Role { plain, loop_head, array, call, trap };

    Role role = Role::plain;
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
    // In the head of a `for` loop, what its variable runs through. For an array, its elements.
    std::vector<Word> values;
    // Those that it is in, outermost first.
    Blocks blocks;
    // Where the trap is that runs it, if one does.
    std::optional<std::size_t> trap;

    // As it is spelled for rules.
    std::string text() const;
};

template <typename AnyCommand, typename Visit>
void for_each_word(AnyCommand& command, Visit visit) {
    for (auto* words : {&command.assignments, &command.words, &command.reads, &command.values}) {
        for (auto& word : *words)
            visit(word);
    }
    for (auto& redirection : command.writes)
        visit(redirection.file);
    if (command.input)
        visit(*command.input);
}

struct Function {
    std::string name;
    // Its body is this stretch of the script's commands, all inside this block.
    std::size_t begin = 0;
    std::size_t end = 0;
    Block block;
};

struct Script {
    // Every simple command, however it is joined or nested. Those inside a word come before that word's own.
    std::vector<Command> commands;
    std::vector<Function> functions;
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

// Only yolo reads the `full` syntax, which adds functions, arrays, traps and more of a shell's options.
enum class Syntax { plain, full };

// Splits a command line as a shell would. Nothing is run or expanded.
Script split_script(std::string_view text, Syntax syntax = Syntax::full);

} // namespace muntin::approval
