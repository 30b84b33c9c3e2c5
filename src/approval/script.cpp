#include "approval/script.hpp"

#include "approval/block_tracker.hpp"
#include "approval/command_reader.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace muntin::approval {
namespace {

// Reads one list of commands: the whole text, or what is inside parentheses or backquotes.
class ListReader {
public:
    ListReader(Scanner& scanner, Script& script, Syntax syntax, BlockTracker& blocks,
               const Scanner::ReadCommands& read_nested)
        : m_scanner(scanner), m_script(script), m_syntax(syntax), m_blocks(blocks), m_read_nested(read_nested) {}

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
        if (m_place == Place::after_joiner || !m_closers.empty() || m_parts.awaits_document())
            throw Error("it is unfinished");
        return m_printers == 1 ? m_last : std::nullopt;
    }

private:
    enum class Place { start, after_joiner, in_command, only_redirections };

    void end_command() {
        const auto index = m_parts.end_command(m_blocks.current());
        if (!index)
            return;
        m_last = index;
        const auto& command = m_script.commands[*index];
        m_printers += !command.piped && (command.words.empty() || command.words.front().text != "cd");
    }

    void read_operator() {
        const bool started = m_place >= Place::in_command;
        end_command();
        if (m_parts.take_line_break()) {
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
            m_parts.check_same_line(before.substr(0, before.size() - m_scanner.rest().size()));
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
            m_parts.command().piped = true;
            m_parts.command().feeder = m_last;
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

    // Reads up to the commands of the next arm of a `case`, or past its end.
    void read_case_patterns() {
        skip_empty_lines();
        m_blocks.open(Block::Kind::branch);
        if (!m_scanner.take("(") && m_scanner.rest().starts_with("esac")) {
            if (!read_keyword(m_parts.next_word().source))
                throw Error("it has an unusual case");
            return;
        }
        do {
            m_parts.next_word();
            m_scanner.skip_blanks();
        } while (m_scanner.take("|"));
        if (!m_scanner.take(")"))
            throw Error("it has an unusual case");
        m_place = Place::start;
    }

    void skip_empty_lines() {
        do {
            m_scanner.skip_blanks();
        } while (m_parts.take_line_break());
    }

    void read_word() {
        auto word = m_parts.next_word();
        if (m_parts.is_descriptor(word) || (m_place != Place::in_command && read_keyword(word.source)))
            return;
        if (m_place == Place::only_redirections)
            throw Error("shells differ on the word " + quoted_text(word.source));
        if (m_syntax == Syntax::full && m_place == Place::start && read_function_head(word))
            return;
        const bool first = std::exchange(m_place, Place::only_redirections) != Place::in_command;
        if (first && word.source == "[[")
            return m_parts.read_condition(std::move(word));
        const auto name = assigned_name(word.source);
        if (m_syntax == Syntax::full && !name.empty() && word.source.find('=') + 1 == word.source.size() &&
            m_scanner.take("("))
            return m_parts.read_array(word.source);
        m_place = Place::in_command;
        auto& command = m_parts.command();
        (command.words.empty() && !name.empty() ? command.assignments : command.words).push_back(std::move(word));
    }

    // Only a definition that is sure to take effect is read. Otherwise its name might still be a program's.
    bool read_function_head(const Word& first) {
        if (m_blocks.current().size() > 1 || !first.literal() || first.quoted() || contains(first.text, "="))
            return false;
        const bool has_keyword = first.text == "function";
        const auto name = has_keyword ? m_parts.next_word().source : first.text;
        m_scanner.skip_blanks();
        if (!m_scanner.take("()") && !has_keyword)
            return false;
        skip_empty_lines();
        if (!m_scanner.at_word() || m_parts.next_word().source != "{")
            throw Error("it has an unusual function");
        read_keyword("{");
        m_script.advanced = m_in_function = true;
        m_script.functions.push_back({name, m_script.commands.size(), 0, m_blocks.current().back()});
        return true;
    }

    void end_function() {
        m_in_function = false;
        m_script.functions.back().end = m_script.commands.size();
        m_scanner.skip_blanks();
        if (const auto rest = m_scanner.rest(); !rest.empty() && !rest.starts_with(';') && !rest.starts_with('\n'))
            throw Error("it has an unusual function");
    }

    bool read_keyword(const std::string& word) {
        if (is_among(word, "} fi done esac")) {
            if (m_closers.empty() || m_closers.back() != word)
                throw Error(quoted_text(word) + " closes nothing");
            m_closers.pop_back();
            end_command();
            m_blocks.close();
            end_compound();
            if (m_in_function && m_closers.empty())
                end_function();
            return true;
        }
        if (m_place != Place::only_redirections && word == "case") {
            m_parts.next_word();
            if (m_parts.next_word().source != "in")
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

    void read_loop_head() {
        m_scanner.skip_blanks();
        if (m_scanner.take("(("))
            return read_arithmetic_command();
        m_parts.read_loop_head();
        m_place = Place::only_redirections;
    }

    bool read_redirection() {
        // To a plain sh the & ends the command, so any further word would start another.
        const auto place = m_scanner.rest().starts_with("&>") ? Place::only_redirections : Place::in_command;
        if (!m_parts.read_redirection())
            return false;
        m_place = std::max(m_place, place);
        return true;
    }

    Scanner& m_scanner;
    Script& m_script;
    Syntax m_syntax;
    BlockTracker& m_blocks;
    const Scanner::ReadCommands& m_read_nested;
    CommandReader m_parts{m_scanner, m_script};
    Place m_place = Place::start;
    std::vector<std::string_view> m_closers;
    bool m_in_function = false;
    std::optional<std::size_t> m_last;
    // How many pipelines of this list may print.
    int m_printers = 0;
};

} // namespace

std::string Command::text() const {
    return std::string(trimmed(spelled(assignments) + " " + spelled(words)));
}

Script split_script(std::string_view text, Syntax syntax) {
    Script script;
    BlockTracker blocks(script.commands);
    int depth = 0;
    const Scanner::ReadCommands read_list = [&](Scanner& scanner, bool parenthesised) {
        if (++depth > deepest_nesting)
            throw Error("it is nested too deeply");
        blocks.open(Block::Kind::subshell);
        const auto printer = ListReader(scanner, script, syntax, blocks, read_list).read(parenthesised);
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
