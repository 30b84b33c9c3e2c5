#include "approval/script.hpp"

#include "approval/scanner.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace muntin::approval {
namespace {

struct HereDocument {
    std::string delimiter;
    bool expands = false;
    bool indented = false;
};

bool is_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Reads one list of commands: the whole text, or what is inside parentheses or backquotes.
class ListReader {
public:
    ListReader(Scanner& scanner, Script& script, const Scanner::ReadCommands& read_nested)
        : m_scanner(scanner), m_script(script), m_read_nested(read_nested) {}

    void read(bool parenthesised) {
        for (m_scanner.skip_blanks(); !m_scanner.rest().empty() && !m_scanner.rest().starts_with(')');
             m_scanner.skip_blanks()) {
            if (m_scanner.at_word())
                read_word();
            else if (!read_redirection())
                read_operator();
        }
        end_command();
        if (m_scanner.take(")") != parenthesised)
            throw Error("its parentheses do not pair up");
        if (m_place == Place::after_joiner || !m_closers.empty() || !m_documents.empty())
            throw Error("it is unfinished");
    }

private:
    enum class Place { start, after_joiner, in_command, only_redirections };

    void end_command() {
        if (m_command.assignments.empty() && m_command.words.empty() && m_command.writes.empty())
            return;
        if (m_script.commands.size() == most_commands)
            throw Error("it has too many parts");
        m_script.commands.push_back(std::exchange(m_command, {}));
    }

    void read_operator() {
        const bool started = m_place >= Place::in_command;
        end_command();
        if (m_scanner.take("\n")) {
            read_documents();
            m_place = started ? Place::start : m_place;
        } else if (m_scanner.take("(")) {
            if (started || m_scanner.rest().starts_with('('))
                throw Error("it has a function, an array or arithmetic");
            const auto before = m_scanner.rest();
            m_read_nested(m_scanner, true);
            check_same_line(before.substr(0, before.size() - m_scanner.rest().size()));
            m_place = Place::only_redirections;
        } else if (!started) {
            throw Error("an operator has no command before it");
        } else if (m_scanner.take("&&") || m_scanner.take("||") || m_scanner.take("|&") || m_scanner.take("|")) {
            m_place = Place::after_joiner;
        } else if (m_scanner.take(";") || m_scanner.take("&")) {
            m_place = Place::start;
        }
    }

    // Shells differ on where a waiting here-document starts if something nested spans lines.
    void check_same_line(std::string_view text) const {
        if (!m_documents.empty() && contains(text, "\n"))
            throw Error("the start of a here-document is unclear");
    }

    Word next_word() {
        m_scanner.skip_blanks();
        auto word = m_scanner.word();
        check_same_line(word.source);
        return word;
    }

    void read_word() {
        auto word = next_word();
        if (m_scanner.rest().starts_with('<') || m_scanner.rest().starts_with('>')) {
            if (is_number(word.source) && word.source.size() == 1)
                return;
            if (is_number(word.source) || word.source.ends_with('}'))
                throw Error("shells differ on the descriptor " + quoted_text(word.source));
        }
        if (m_place != Place::in_command && read_keyword(word.source))
            return;
        if (m_place == Place::only_redirections)
            throw Error("shells differ on the word " + quoted_text(word.source));
        m_place = Place::in_command;
        const bool assigns = m_command.words.empty() && !assigned_name(word.source).empty();
        (assigns ? m_command.assignments : m_command.words).push_back(std::move(word));
    }

    bool read_keyword(const std::string& word) {
        if (is_among(word, "} fi done")) {
            if (m_closers.empty() || m_closers.back() != word)
                throw Error(quoted_text(word) + " closes nothing");
            m_closers.pop_back();
            m_place = Place::only_redirections;
            return true;
        }
        if (m_place == Place::only_redirections || !is_among(word, "{ if while until for then elif else do !"))
            return false;
        m_place = Place::after_joiner;
        if (word == "{" || word == "if") {
            m_closers.emplace_back(word == "{" ? "}" : "fi");
        } else if (is_among(word, "while until for")) {
            m_closers.emplace_back("done");
            m_script.loops = true;
        } else if (word != "!" && m_closers.empty()) {
            throw Error(quoted_text(word) + " continues nothing");
        }
        if (word == "for")
            read_loop_head();
        return true;
    }

    // To the rules, the head of a loop is an assignment to its variable.
    void read_loop_head() {
        const auto assignment = next_word().source + "=...";
        if (assigned_name(assignment).empty() || next_word().source != "in")
            throw Error("it has an unusual loop");
        for (m_scanner.skip_blanks(); m_scanner.at_word(); m_scanner.skip_blanks())
            next_word();
        m_command.assignments.push_back({assignment, assignment, Word::Kind::unknown});
        m_place = Place::only_redirections;
    }

    bool read_redirection() {
        auto place = std::max(m_place, Place::in_command);
        if (m_scanner.take("&>>") || m_scanner.take("&>")) {
            // To a plain sh the & ends the command, so any further word would start another.
            place = Place::only_redirections;
            m_command.writes.push_back(next_word());
        } else if (m_scanner.take("<<<")) {
            next_word();
        } else if (m_scanner.take("<<")) {
            const bool indented = m_scanner.take("-");
            const auto word = next_word();
            if (!word.literal() || word.option() || contains(word.source, "$"))
                throw Error("the end of a here-document is unclear");
            m_documents.push_back({word.text, !word.quoted(), indented});
        } else if (m_scanner.take(">&") || m_scanner.take("<&")) {
            if (auto word = next_word(); !is_number(word.source) && word.source != "-")
                m_command.writes.push_back(std::move(word));
        } else if (m_scanner.take(">>") || m_scanner.take(">|") || m_scanner.take("<>") || m_scanner.take(">")) {
            if (m_scanner.rest().starts_with('!'))
                throw Error("shells differ on >!");
            m_command.writes.push_back(next_word());
        } else if (m_scanner.take("<")) {
            if (const auto file = next_word().text; file.starts_with("/dev/tcp/") || file.starts_with("/dev/udp/"))
                throw Error("it redirects from the network");
        } else {
            return false;
        }
        m_place = place;
        return true;
    }

    void read_documents() {
        for (const auto& document : std::exchange(m_documents, {})) {
            const auto body = take_body(document);
            if (document.expands)
                m_scanner.scanner_of(body).expand_rest();
        }
    }

    std::string_view take_body(const HereDocument& document) {
        const auto start = m_scanner.rest();
        while (!m_scanner.rest().empty()) {
            const auto body = start.substr(0, start.size() - m_scanner.rest().size());
            while (document.indented && m_scanner.take("\t")) {
            }
            const auto line = m_scanner.take_line();
            if (line == document.delimiter)
                return body;
            // bash joins continued lines before it compares, and lets "END)" close a substitution.
            if ((document.expands && line.ends_with('\\')) ||
                (line.starts_with(document.delimiter) && contains(line, ")")))
                break;
        }
        throw Error("the end of a here-document is unclear");
    }

    Scanner& m_scanner;
    Script& m_script;
    const Scanner::ReadCommands& m_read_nested;
    Command m_command;
    Place m_place = Place::start;
    std::vector<std::string_view> m_closers;
    std::vector<HereDocument> m_documents;
};

} // namespace

Script split_script(std::string_view text) {
    Script script;
    int depth = 0;
    const Scanner::ReadCommands read_list = [&](Scanner& scanner, bool parenthesised) {
        if (++depth > deepest_nesting)
            throw Error("it is nested too deeply");
        ListReader(scanner, script, read_list).read(parenthesised);
        --depth;
    };
    Scanner scanner(text, read_list);
    if (text.size() > longest_script)
        script.doubt = "it is too long";
    else if (const auto error = attempt([&] { read_list(scanner, false); }))
        script.doubt = error->what();
    return script;
}

} // namespace muntin::approval
