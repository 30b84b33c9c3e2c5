#include "approval/scanner.hpp"

#include "approval/script.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr auto unsafe_expansion = "it has an expansion that could assign or run something";

bool is_one_of(char byte, std::string_view bytes) {
    return bytes.find(byte) != npos;
}

void weaken(Word& word, Word::Kind kind) {
    word.kind = std::max(word.kind, kind);
}

void append(Word& word, std::string_view text, bool quoted) {
    if (word.pieces.empty() || word.pieces.back().kind != Piece::Kind::text || word.pieces.back().quoted != quoted)
        word.pieces.push_back({Piece::Kind::text, "", quoted});
    word.pieces.back().text += text;
    word.text += text;
}

// `bare` holds the bytes of the word that were not quoted.
void mark_patterns(Word& word, std::string_view bare) {
    const auto holds = [&](char opener, std::string_view inner, char closer) {
        return bare.find(closer, bare.find(inner, bare.find(opener))) != npos;
    };
    if (word.source.starts_with('~'))
        weaken(word, Word::Kind::home);
    if (bare.find_first_of("*?") != npos || holds('[', "", ']'))
        weaken(word, is_one_of(word.text.front(), "-+*?[") ? Word::Kind::unknown : Word::Kind::glob);
    // zsh turns =name into the path of that program.
    const bool names_program = word.text.starts_with('=') && bare.starts_with('=') && name_length(word.text.substr(1));
    if (holds('{', ",", '}') || holds('{', "..", '}') || names_program)
        weaken(word, Word::Kind::unknown);
    if (names_program)
        word.pieces = {{Piece::Kind::unknown}};
}

} // namespace

Scanner::Scanner(std::string_view text, ReadCommands read_commands, bool& advanced)
    : m_rest(text), m_read_commands(std::move(read_commands)), m_advanced(advanced) {}

std::string_view Scanner::take_count(std::size_t count) {
    const auto taken = m_rest.substr(0, count);
    m_rest.remove_prefix(taken.size());
    return taken;
}

bool Scanner::take(std::string_view prefix) {
    return m_rest.starts_with(prefix) && !take_count(prefix.size()).empty();
}

std::string_view Scanner::take_line() {
    const auto line = take_count(m_rest.find('\n'));
    take("\n");
    return line;
}

std::string_view Scanner::take_through(char closer) {
    const auto inside = take_count(m_rest.find(closer));
    if (take_count(1).empty())
        throw Error(std::string("a closing ") + closer + " is missing");
    return inside;
}

void Scanner::skip_blanks() {
    while (take(" ") || take("\t") || take("\\\n")) {
    }
    if (m_rest.starts_with('#'))
        take_count(m_rest.find('\n'));
}

bool Scanner::at_word() const {
    return m_rest.starts_with("<(") || m_rest.starts_with(">(") ||
           (!m_rest.empty() && !is_one_of(m_rest.front(), " \t\n;&|<>()"));
}

Word Scanner::word() {
    if (!at_word())
        throw Error("a word is missing");
    const auto start = m_rest;
    Word word;
    std::string bare;
    while (at_word()) {
        if (take("\\\n")) {
            // It could hide a keyword, an assignment or a descriptor's number.
            if (!m_rest.empty() && !is_one_of(m_rest.front(), " \t\n"))
                throw Error("a line is continued inside a word");
        } else if (take("\\")) {
            if (m_rest.empty())
                throw Error("it ends in a backslash");
            append(word, take_count(1), true);
        } else if (take("'")) {
            append(word, take_through('\''), true);
        } else if (take("\"")) {
            read_double_quoted(word);
        } else if (take("$'")) {
            read_c_string(word);
        } else if (m_rest.starts_with("$\"")) {
            throw Error("it has a translated string");
        } else if (take("<(") || take(">(")) {
            m_read_commands(*this, true);
            weaken(word, Word::Kind::unknown);
            word.pieces.push_back({Piece::Kind::unknown});
        } else if (!read_expansion(word, false)) {
            bare += m_rest.front();
            append(word, take_count(1), false);
        }
    }
    word.source = start.substr(0, start.size() - m_rest.size());
    if (word.source.ends_with("\\\n"))
        word.source.resize(word.source.size() - 2);
    mark_patterns(word, bare);
    return word;
}

void Scanner::read_double_quoted(Word& word) {
    append(word, "", true);
    while (!take("\"")) {
        if (m_rest.empty())
            throw Error("a closing \" is missing");
        if (take("\\\n") || read_expansion(word, true))
            continue;
        if (m_rest.size() > 1 && m_rest[0] == '\\' && is_one_of(m_rest[1], "$`\"\\"))
            take_count(1);
        append(word, take_count(1), true);
    }
}

void Scanner::read_c_string(Word& word) {
    const auto inside = take_through('\'');
    if (inside.ends_with('\\'))
        throw Error("shells differ on where its $'...' ends");
    append(word, inside, true);
    if (contains(inside, "\\")) {
        weaken(word, Word::Kind::unknown);
        word.pieces.back() = {Piece::Kind::unknown};
    }
}

Word Scanner::expand_rest() {
    Word body;
    while (!m_rest.empty()) {
        if (m_rest.size() > 1 && m_rest[0] == '\\')
            append(body, is_one_of(m_rest[1], "$`\\") ? take_count(2).substr(1) : take_count(2), true);
        else if (!read_expansion(body, true))
            append(body, take_count(1), true);
    }
    return body;
}

void Scanner::read_arithmetic() {
    const auto start = m_rest;
    Word ignored;
    for (int open = 0; open > 0 || !take("))");) {
        if (read_expansion(ignored, true))
            continue;
        // A subscript is expanded a second time, and that can run commands.
        if (m_rest.empty() || is_one_of(m_rest.front(), "['\"\\#\n") || (open == 0 && m_rest.front() == ')'))
            throw Error("it has arithmetic that could run something");
        const char byte = take_count(1).front();
        open += (byte == '(') - (byte == ')');
    }
    m_advanced |= start.substr(0, start.size() - m_rest.size() - 2).find_first_not_of("0123456789 +-*/%") != npos;
}

bool Scanner::read_expansion(Word& word, bool quoted) {
    const auto start = m_rest;
    if (!m_rest.starts_with('`') && (m_rest.size() < 2 || m_rest[0] != '$' || is_one_of(m_rest[1], " \t\n\"/")))
        return false;
    // This is a plain dollar sign, as at the end of a regular expression.
    if (m_rest[0] == '$' && (is_one_of(m_rest[1], "|)\\.,:;%&<>]") || (quoted && m_rest[1] == '\''))) {
        if (m_rest.starts_with("$\\\n"))
            throw Error("a line is continued inside a word");
        m_advanced = true;
        return false;
    }
    if (++m_depth > deepest_nesting)
        throw Error("it is nested too deeply");
    Piece piece{Piece::Kind::output};
    if (take("`")) {
        const auto inside = take_through('`');
        if (contains(inside, "\\"))
            throw Error("it has a backslash between backquotes");
        auto inner = scanner_of(inside);
        piece.command = m_read_commands(inner, false);
    } else if (take("$((")) {
        read_arithmetic();
        piece.kind = Piece::Kind::number;
    } else if (take("$(")) {
        piece.command = m_read_commands(*this, true);
    } else {
        take_count(1);
        piece = read_parameter();
    }
    --m_depth;
    piece.quoted = quoted;
    word.pieces.push_back(std::move(piece));
    word.text += start.substr(0, start.size() - m_rest.size());
    weaken(word, Word::Kind::unknown);
    return true;
}

Piece Scanner::read_parameter() {
    const bool braced = take("{");
    const bool counts = braced && m_rest.starts_with('#') && name_length(m_rest.substr(1)) > 0 && take("#");
    Piece piece{counts ? Piece::Kind::number : Piece::Kind::variable, std::string(take_count(name_length(m_rest)))};
    const bool special = piece.text.empty();
    if (special && !m_rest.empty() && is_one_of(m_rest.front(), braced ? "?$#@*" : "?$!#@*-"))
        piece.text = take_count(1);
    // zsh takes a subscript, which is arithmetic, without braces.
    if (piece.text.empty() || (!braced && m_rest.starts_with('[')))
        throw Error(unsafe_expansion);
    if (braced) {
        piece.modifier = read_modifier();
        m_advanced |= counts || special;
    }
    return piece;
}

std::string_view Scanner::read_modifier() {
    const auto start = m_rest;
    const bool subscripted = take("[");
    if (subscripted && take_through(']').find_first_not_of("0123456789@*") != npos)
        throw Error(unsafe_expansion);
    const bool plain = m_rest.starts_with(":-") || (!m_rest.empty() && is_one_of(m_rest.front(), "}-#%/"));
    const bool harmless = m_rest.size() > 1 &&
                          (is_one_of(m_rest[0], "+?^,") || (m_rest[0] == ':' && is_one_of(m_rest[1], "+?0123456789")));
    if (!plain && !harmless)
        throw Error(unsafe_expansion);
    m_advanced |= subscripted || !plain;
    for (Word ignored; !take("}");) {
        if (m_rest.starts_with('$') && !m_rest.starts_with("$'") && read_expansion(ignored, true))
            m_advanced = true;
        else if (m_rest.empty() || is_one_of(take_count(1).front(), "$`'\"\\{([\n"))
            throw Error(unsafe_expansion);
    }
    return start.substr(0, start.size() - m_rest.size() - 1);
}

} // namespace muntin::approval
