#pragma once

#include "base/text.hpp"

namespace muntin {

// Text that an agent wrote: a command, a title, a reply. It converts to no string and no formatter takes it,
// so it reaches a terminal only through the escapers here.
class AgentText {
public:
    AgentText() = default;
    explicit AgentText(std::string_view text) : m_text(valid_utf8(text)) {}

    bool empty() const { return m_text.empty(); }

    // One line: line breaks show as escapes too.
    std::string printable_line() const { return printable(m_text); }
    // Keeps line breaks and tabs, so Markdown and diffs read as they were written.
    std::string printable_block() const;

    // For matching, storing and JSON. Never for a terminal.
    const std::string& unescaped() const { return m_text; }

    bool operator==(const AgentText&) const = default;

private:
    std::string m_text;
};

} // namespace muntin
