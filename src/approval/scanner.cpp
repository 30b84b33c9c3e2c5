#include "approval/scanner.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_one_of(char byte, std::string_view bytes) {
    return bytes.find(byte) != npos;
}

void weaken(Word& word, Word::Kind kind) {
    word.kind = std::max(word.kind, kind);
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
}

} // namespace

Scanner::Scanner(std::string_view text, ReadCommands read_commands)
    : m_rest(text), m_read_commands(std::move(read_commands)) {}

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
            word.text += take_count(1);
        } else if (take("'")) {
            word.text += take_through('\'');
        } else if (take("\"")) {
            read_double_quoted(word);
        } else if (take("$'")) {
            read_c_string(word);
        } else if (m_rest.starts_with("$\"")) {
            throw Error("it has a translated string");
        } else if (take("<(") || take(">(")) {
            m_read_commands(*this, true);
            weaken(word, Word::Kind::unknown);
        } else if (!read_expansion(word)) {
            bare += m_rest.front();
            word.text += take_count(1);
        }
    }
    word.source = start.substr(0, start.size() - m_rest.size());
    if (word.source.ends_with("\\\n"))
        word.source.resize(word.source.size() - 2);
    mark_patterns(word, bare);
    return word;
}

void Scanner::read_double_quoted(Word& word) {
    while (!take("\"")) {
        if (m_rest.empty())
            throw Error("a closing \" is missing");
        if (take("\\\n") || read_expansion(word))
            continue;
        if (m_rest.size() > 1 && m_rest[0] == '\\' && is_one_of(m_rest[1], "$`\"\\"))
            take_count(1);
        word.text += take_count(1);
    }
}

void Scanner::read_c_string(Word& word) {
    const auto inside = take_through('\'');
    if (inside.ends_with('\\'))
        throw Error("shells differ on where its $'...' ends");
    word.text += inside;
    if (contains(inside, "\\"))
        weaken(word, Word::Kind::unknown);
}

void Scanner::expand_rest() {
    for (Word ignored; !m_rest.empty();) {
        if (take("\\") || !read_expansion(ignored))
            take_count(1);
    }
}

bool Scanner::read_expansion(Word& word) {
    const auto start = m_rest;
    if (take("`")) {
        const auto inside = take_through('`');
        if (contains(inside, "\\"))
            throw Error("it has a backslash between backquotes");
        auto inner = scanner_of(inside);
        m_read_commands(inner, false);
    } else if (take("$((")) {
        // Arithmetic evaluates what a variable holds, and that can run commands.
        if (take_through(')').find_first_not_of("0123456789 +-*/%") != npos || !take(")"))
            throw Error("it has arithmetic on more than numbers");
    } else if (take("$(")) {
        m_read_commands(*this, true);
    } else if (m_rest.size() > 1 && m_rest[0] == '$' && !is_one_of(m_rest[1], " \t\n\"/")) {
        take_count(1);
        read_parameter();
    } else {
        return false;
    }
    word.text += start.substr(0, start.size() - m_rest.size());
    weaken(word, Word::Kind::unknown);
    return true;
}

void Scanner::read_parameter() {
    bool plain = false;
    if (take("{")) {
        const auto inside = take_through('}');
        const auto change = inside.substr(name_length(inside));
        plain = change.size() < inside.size() && change.find_first_of("$`'\"\\{([\n") == npos &&
                (change.empty() || change.starts_with(":-") || is_one_of(change.front(), "-#%/"));
    } else {
        // zsh takes a subscript, which is arithmetic, without braces.
        plain = (!take_count(name_length(m_rest)).empty() || is_one_of(take_count(1).front(), "?$!#@*-")) &&
                !m_rest.starts_with('[');
    }
    if (!plain)
        throw Error("it has an expansion that could assign or run something");
}

} // namespace muntin::approval
