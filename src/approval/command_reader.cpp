#include "approval/command_reader.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace muntin::approval {
namespace {

bool is_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

} // namespace

std::optional<std::size_t> CommandReader::end_command(const Blocks& blocks) {
    if (m_command.assignments.empty() && m_command.words.empty() && m_command.writes.empty() &&
        m_command.reads.empty() && !m_command.input)
        return std::nullopt;
    const auto index = m_script.commands.size();
    if (index == most_commands)
        throw Error("it has too many parts");
    for (auto& document : m_documents)
        document.command = document.command.value_or(index);
    m_command.blocks = blocks;
    m_script.commands.push_back(std::exchange(m_command, {}));
    return index;
}

Word CommandReader::next_word() {
    m_scanner.skip_blanks();
    auto word = m_scanner.word();
    check_same_line(word.source);
    return word;
}

bool CommandReader::is_descriptor(const Word& word) const {
    if (!m_scanner.rest().starts_with('<') && !m_scanner.rest().starts_with('>'))
        return false;
    if ((is_number(word.source) && word.source.size() > 1) || word.source.ends_with('}'))
        throw Error("shells differ on the descriptor " + quoted_text(word.source));
    return is_number(word.source);
}

bool CommandReader::read_redirection() {
    const bool appends = m_scanner.rest().starts_with(">>") || m_scanner.rest().starts_with("&>>");
    if (m_scanner.take("&>>") || m_scanner.take("&>")) {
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
    return true;
}

// The operators between `[[` and `]]` join no commands, so only its words are kept.
void CommandReader::read_condition(Word opener) {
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
}

// To the rules, the head of a loop is an assignment to its variable, as an array is.
void CommandReader::assign_list(const std::string& assignment, Command::Role role) {
    m_command.role = role;
    m_command.assignments.push_back({assignment + "...", assignment + "...", Word::Kind::unknown});
}

void CommandReader::read_loop_head() {
    const auto assignment = next_word().source + '=';
    if (assigned_name(assignment).empty() || next_word().source != "in")
        throw Error("it has an unusual loop");
    for (m_scanner.skip_blanks(); m_scanner.at_word(); m_scanner.skip_blanks())
        m_command.values.push_back(next_word());
    assign_list(assignment, Command::Role::loop_head);
}

void CommandReader::read_array(const std::string& assignment) {
    if (!m_command.assignments.empty() || awaits_document() ||
        (!m_command.words.empty() && !is_among(m_command.words.front().text, "local declare typeset readonly")) ||
        std::ranges::any_of(Words(m_command.words).subspan(!m_command.words.empty()),
                            [](const Word& word) { return !is_among(word.source, "-a -r -ar -ra"); }))
        throw Error("it has an unusual array");
    m_script.advanced = true;
    m_command.words.clear();
    for (m_scanner.skip_blanks(); !m_scanner.take(")"); m_scanner.skip_blanks()) {
        // A subscript is arithmetic, which can run commands.
        if (m_scanner.rest().starts_with('['))
            throw Error("it has an unusual array");
        if (!m_scanner.take("\n"))
            m_command.values.push_back(next_word());
    }
    assign_list(assignment, Command::Role::array);
}

void CommandReader::check_same_line(std::string_view text) const {
    if (awaits_document() && contains(text, "\n"))
        throw Error("the start of a here-document is unclear");
}

bool CommandReader::take_line_break() {
    if (!m_scanner.take("\n"))
        return false;
    for (const auto& document : std::exchange(m_documents, {})) {
        const std::string body(take_body(document));
        auto input = document.expands ? m_scanner.scanner_of(body).expand_rest()
                                      : Word{body, body, Word::Kind::literal, {{Piece::Kind::text, body, true}}};
        if (document.command)
            m_script.commands[*document.command].input = std::move(input);
    }
    return true;
}

std::string_view CommandReader::take_body(const HereDocument& document) {
    const auto start = m_scanner.rest();
    while (!m_scanner.rest().empty()) {
        const auto body = start.substr(0, start.size() - m_scanner.rest().size());
        while (document.indented && m_scanner.take("\t")) {
        }
        const auto line = m_scanner.take_line();
        if (line == document.delimiter)
            return body;
        // bash joins continued lines before it compares, and lets "END)" close a substitution.
        if ((document.expands && line.ends_with('\\')) || (line.starts_with(document.delimiter) && contains(line, ")")))
            break;
    }
    throw Error("the end of a here-document is unclear");
}

} // namespace muntin::approval
