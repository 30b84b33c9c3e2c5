#pragma once

#include "approval/word.hpp"

#include <functional>

namespace muntin::approval {

// Reads the words of shell text. Throws an Error at whatever sh, bash and zsh might not read alike.
class Scanner {
public:
    // Called for the commands inside a word. It reads them from the scanner that it is given: up to and including
    // a `)` if `parenthesised`, or else to the end. It returns the command that prints all their output, if one does.
    using ReadCommands = std::function<std::optional<std::size_t>(Scanner& from, bool parenthesised)>;

    // `advanced` is set as Script::advanced is.
    Scanner(std::string_view text, ReadCommands read_commands, bool& advanced);

    Scanner scanner_of(std::string_view text) const { return {text, m_read_commands, m_advanced}; }

    std::string_view rest() const { return m_rest; }
    bool take(std::string_view prefix);
    // Without its line break.
    std::string_view take_line();
    // Passes blanks, continued lines and a comment.
    void skip_blanks();

    bool at_word() const;
    Word word();
    // Reads all that is left as the body of a here-document.
    Word expand_rest();
    // Reads what follows `((`, up to and including `))`.
    void read_arithmetic();

private:
    std::string_view take_count(std::size_t count);
    std::string_view take_through(char closer);
    void read_double_quoted(Word& word);
    void read_c_string(Word& word);
    bool read_expansion(Word& word, bool quoted);
    Piece read_parameter();
    std::string_view read_modifier();

    std::string_view m_rest;
    ReadCommands m_read_commands;
    bool& m_advanced;
    int m_depth = 0;
};

} // namespace muntin::approval
