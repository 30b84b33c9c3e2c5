#include "approval/script.hpp"

#include "approval/block_tracker.hpp"
#include "approval/scanner.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace muntin::approval {
namespace {

struct HereDocument {
    std::string delimiter;
    bool expands = false;
    bool indented = false;
    std::optional<std::size_t> command;
};

bool is_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Reads one list of commands: the whole text, or what is inside parentheses or backquotes.
class ListReader {
public:
    ListReader(Scanner& scanner, Script& script, BlockTracker& blocks, const Scanner::ReadCommands& read_nested)
        : m_scanner(scanner), m_script(script), m_blocks(blocks), m_read_nested(read_nested) {}

    // Returns the command that prints all of the list's output, if one does.
    std::optional<std::size_t> read(bool parenthesised) {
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
        return m_printers == 1 ? m_last : std::nullopt;
    }

private:
    enum class Place { start, after_joiner, in_command, only_redirections };

    void end_command() {
        if (m_command.assignments.empty() && m_command.words.empty() && m_command.writes.empty() &&
            m_command.reads.empty() && !m_command.input)
            return;
        if (m_script.commands.size() == most_commands)
            throw Error("it has too many parts");
        m_last = m_script.commands.size();
        for (auto& document : m_documents)
            document.command = document.command ? document.command : m_last;
        m_printers += !m_command.piped && (m_command.words.empty() || m_command.words.front().text != "cd");
        m_command.blocks = m_blocks.current();
        m_script.commands.push_back(std::exchange(m_command, {}));
    }

    void read_operator() {
        const bool started = m_place >= Place::in_command;
        end_command();
        if (m_scanner.take("\n")) {
            read_documents();
            if (started)
                m_blocks.end_list();
            m_place = started ? Place::start : m_place;
        } else if (!started && m_scanner.take("((")) {
            read_arithmetic_command();
        } else if (!m_closers.empty() && m_closers.back() == "esac" && m_scanner.take(";;")) {
            m_blocks.close();
            read_case_patterns();
        } else if (m_scanner.take("(")) {
            if (started)
                throw Error("it has a function or an array");
            const auto before = m_scanner.rest();
            m_read_nested(m_scanner, true);
            check_same_line(before.substr(0, before.size() - m_scanner.rest().size()));
            end_compound();
        } else if (!started) {
            throw Error("an operator has no command before it");
        } else {
            read_joiner();
        }
    }

    void read_joiner() {
        m_place = Place::after_joiner;
        if (m_scanner.take("&&")) {
            m_blocks.on_success();
        } else if (m_scanner.take("||")) {
            m_blocks.on_failure();
        } else if (m_scanner.take("|&") || m_scanner.take("|")) {
            m_blocks.pipe();
            m_command.piped = true;
            m_command.feeder = m_last;
        } else {
            if (m_scanner.take("&"))
                m_blocks.background();
            else
                m_scanner.take(";");
            m_blocks.end_list();
            m_place = Place::start;
        }
    }

    void end_compound() {
        m_place = Place::only_redirections;
        m_last.reset();
        m_printers += 2;
    }

    void read_arithmetic_command() {
        m_scanner.read_arithmetic();
        m_script.advanced = true;
        end_compound();
    }

    // The operators between `[[` and `]]` join no commands, so only its words are kept.
    void read_condition(Word opener) {
        m_script.advanced = true;
        m_command.words.push_back(std::move(opener));
        while (m_command.words.back().source != "]]") {
            m_scanner.skip_blanks();
            if (m_scanner.at_word())
                m_command.words.push_back(next_word());
            else if (std::ranges::none_of(std::array{"&&", "|", "(", ")", "<", ">"},
                                          [&](const char* sign) { return m_scanner.take(sign); }))
                throw Error("a closing ]] is missing");
        }
        m_place = Place::only_redirections;
    }

    // Reads up to the commands of the next arm of a `case`, or past its end.
    void read_case_patterns() {
        for (m_scanner.skip_blanks(); m_scanner.take("\n"); m_scanner.skip_blanks())
            read_documents();
        m_blocks.open(Block::Kind::branch);
        if (!m_scanner.take("(") && m_scanner.rest().starts_with("esac")) {
            if (!read_keyword(next_word().source))
                throw Error("it has an unusual case");
            return;
        }
        do {
            next_word();
            m_scanner.skip_blanks();
        } while (m_scanner.take("|"));
        if (!m_scanner.take(")"))
            throw Error("it has an unusual case");
        m_place = Place::start;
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
        if (m_place != Place::in_command && word.source == "[[")
            return read_condition(std::move(word));
        m_place = Place::in_command;
        const bool assigns = m_command.words.empty() && !assigned_name(word.source).empty();
        (assigns ? m_command.assignments : m_command.words).push_back(std::move(word));
    }

    bool read_keyword(const std::string& word) {
        if (is_among(word, "} fi done esac")) {
            if (m_closers.empty() || m_closers.back() != word)
                throw Error(quoted_text(word) + " closes nothing");
            m_closers.pop_back();
            end_command();
            m_blocks.close();
            end_compound();
            return true;
        }
        if (m_place != Place::only_redirections && word == "case") {
            next_word();
            if (next_word().source != "in")
                throw Error("it has an unusual case");
            m_script.advanced = true;
            m_closers.emplace_back("esac");
            read_case_patterns();
            return true;
        }
        if (m_place == Place::only_redirections || !is_among(word, "{ if while until for then elif else do !"))
            return false;
        m_place = Place::after_joiner;
        if (word == "{" || word == "if") {
            m_closers.emplace_back(word == "{" ? "}" : "fi");
            m_blocks.open(Block::Kind::branch);
        } else if (is_among(word, "while until for")) {
            m_closers.emplace_back("done");
            m_script.loops = true;
            m_blocks.open(Block::Kind::loop);
        } else if (word != "!" && m_closers.empty()) {
            throw Error(quoted_text(word) + " continues nothing");
        } else if (is_among(word, "then elif else")) {
            m_blocks.next_arm(word == "then");
        }
        if (word == "for")
            read_loop_head();
        return true;
    }

    // To the rules, the head of a loop is an assignment to its variable.
    void read_loop_head() {
        m_scanner.skip_blanks();
        if (m_scanner.take("(("))
            return read_arithmetic_command();
        const auto assignment = next_word().source + "=...";
        if (assigned_name(assignment).empty() || next_word().source != "in")
            throw Error("it has an unusual loop");
        auto& values = m_command.loop_values.emplace();
        for (m_scanner.skip_blanks(); m_scanner.at_word(); m_scanner.skip_blanks())
            values.push_back(next_word());
        m_command.assignments.push_back({assignment, assignment, Word::Kind::unknown});
        m_place = Place::only_redirections;
    }

    bool read_redirection() {
        auto place = std::max(m_place, Place::in_command);
        const bool appends = m_scanner.rest().starts_with(">>") || m_scanner.rest().starts_with("&>>");
        if (m_scanner.take("&>>") || m_scanner.take("&>")) {
            // To a plain sh the & ends the command, so any further word would start another.
            place = Place::only_redirections;
            m_command.writes.push_back({next_word(), appends});
        } else if (m_scanner.take("<<<")) {
            m_command.input = next_word();
        } else if (m_scanner.take("<<")) {
            const bool indented = m_scanner.take("-");
            const auto word = next_word();
            if (!word.literal() || word.option() || contains(word.source, "$"))
                throw Error("the end of a here-document is unclear");
            m_documents.push_back({word.text, !word.quoted(), indented});
            m_command.input.emplace();
        } else if (m_scanner.take(">&") || m_scanner.take("<&")) {
            if (auto word = next_word(); !is_number(word.source) && word.source != "-")
                m_command.writes.push_back({std::move(word)});
        } else if (m_scanner.take(">>") || m_scanner.take(">|") || m_scanner.take("<>") || m_scanner.take(">")) {
            if (m_scanner.rest().starts_with('!'))
                throw Error("shells differ on >!");
            m_command.writes.push_back({next_word(), appends});
        } else if (m_scanner.take("<")) {
            const auto& file = m_command.reads.emplace_back(next_word()).text;
            if (file.starts_with("/dev/tcp/") || file.starts_with("/dev/udp/"))
                throw Error("it redirects from the network");
        } else {
            return false;
        }
        m_place = place;
        return true;
    }

    void read_documents() {
        for (const auto& document : std::exchange(m_documents, {})) {
            const std::string body(take_body(document));
            auto input = document.expands ? m_scanner.scanner_of(body).expand_rest()
                                          : Word{body, body, Word::Kind::literal, {{Piece::Kind::text, body, true}}};
            if (document.command)
                m_script.commands[*document.command].input = std::move(input);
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
    BlockTracker& m_blocks;
    const Scanner::ReadCommands& m_read_nested;
    Command m_command;
    Place m_place = Place::start;
    std::vector<std::string_view> m_closers;
    std::vector<HereDocument> m_documents;
    std::optional<std::size_t> m_last;
    // How many pipelines of this list may print.
    int m_printers = 0;
};

} // namespace

std::string Command::text() const {
    return std::string(trimmed(spelled(assignments) + " " + spelled(words)));
}

Script split_script(std::string_view text) {
    Script script;
    BlockTracker blocks(script.commands);
    int depth = 0;
    const Scanner::ReadCommands read_list = [&](Scanner& scanner, bool parenthesised) {
        if (++depth > deepest_nesting)
            throw Error("it is nested too deeply");
        blocks.open(Block::Kind::subshell);
        const auto printer = ListReader(scanner, script, blocks, read_list).read(parenthesised);
        blocks.close();
        --depth;
        return printer;
    };
    Scanner scanner(text, read_list, script.advanced);
    if (text.size() > longest_script)
        script.doubt = "it is too long";
    else if (const auto error = attempt([&] { read_list(scanner, false); }))
        script.doubt = error->what();
    return script;
}

} // namespace muntin::approval
