#pragma once

#include "approval/scanner.hpp"
#include "approval/script.hpp"

namespace muntin::approval {

// Reads the parts of one simple command after another, and the here-documents that follow their line.
class CommandReader {
public:
    CommandReader(Scanner& scanner, Script& script) : m_scanner(scanner), m_script(script) {}

    // The one that is being read.
    Command& command() { return m_command; }
    // Adds it to the script, unless it is empty, and returns where it is.
    std::optional<std::size_t> end_command(const Blocks& blocks);

    Word next_word();
    // Whether the word that was just read is the number of the descriptor that the next redirection is for.
    bool is_descriptor(const Word& word) const;
    // Returns false if none comes next.
    bool read_redirection();
    // Each of these reads what follows its opener: `[[`, `for` and `NAME=(`.
    void read_condition(Word opener);
    void read_loop_head();
    void read_array(const std::string& assignment);

    // Passes a line break, if one comes next, and the here-documents that start after it.
    bool take_line_break();
    bool awaits_document() const { return !m_documents.empty(); }
    // Shells differ on where a waiting here-document starts if something nested spans lines.
    void check_same_line(std::string_view text) const;

private:
    struct HereDocument {
        std::string delimiter;
        bool expands = false;
        bool indented = false;
        std::optional<std::size_t> command;
    };

    void assign_list(const std::string& assignment, Command::Role role);
    std::string_view take_body(const HereDocument& document);

    Scanner& m_scanner;
    Script& m_script;
    Command m_command;
    std::vector<HereDocument> m_documents;
};

} // namespace muntin::approval
