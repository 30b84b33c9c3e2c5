#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace muntin::approval {

// A stretch of a word that is expanded in one way.
struct Piece {
    enum class Kind { text, variable, output, number, unknown };

    Kind kind = Kind::text;
    // The text itself, or the variable's name.
    std::string text;
    bool quoted = false;
    // What follows a variable's name between braces, such as ":-none".
    std::string modifier;
    // Where in the script the command is that prints all of this output.
    std::optional<std::size_t> command;
};

// One word of a shell command.
struct Word {
    // From the most that is known of its value to the least.
    enum class Kind {
        literal,
        // Starts with `~`.
        home,
        // A file name pattern that cannot turn into an option.
        glob,
        unknown,
    };

    // Without its quoting. Expansions stand as they were written.
    std::string text;
    std::string source;
    Kind kind = Kind::literal;
    std::vector<Piece> pieces;

    bool literal() const { return kind == Kind::literal; }
    // Whether it is one word that ends as written.
    bool fixed() const { return kind <= Kind::home; }
    bool quoted() const { return source.find_first_of("'\"\\") != std::string::npos; }
    bool option() const { return text.starts_with('-'); }
};

using Words = std::span<const Word>;

// The words as rules see them: one space apart, and quoted only where that keeps a word whole.
std::string spelled(Words words);

// The last part of a program's path, in lower case because a file system may ignore case.
std::string program_name(const Word& word);

// The NAME of NAME=value or NAME+=value, or nothing.
std::string_view assigned_name(std::string_view text);

// How many of the first bytes could be a variable's name.
std::size_t name_length(std::string_view text);

// `names` are separated by spaces.
bool is_among(std::string_view name, std::string_view names);

} // namespace muntin::approval
