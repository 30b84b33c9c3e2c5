#pragma once

#include "vt/events.hpp"

#include <vector>

namespace muntin::ui {

// A line of text, edited with a shell's keys. It may hold line breaks, from a paste or Alt-Enter.
class LineEditor {
public:
    const std::string& text() const { return m_text; }
    // The cursor's place counts bytes.
    std::size_t cursor() const { return m_cursor; }

    // Returns false for a key that does not edit.
    bool press(vt::KeyEvent key);
    void insert(std::string_view text);
    void set(std::string_view text);
    void clear() { set(""); }
    // Keeps the text for Up to bring back.
    void remember(std::string text);
    // Empties the line, and keeps what it held for Up to bring back.
    std::string take();

private:
    void kill(std::size_t from, std::size_t to);
    void recall(int step);
    std::size_t previous_character() const;
    std::size_t next_character() const;
    std::size_t previous_word() const;
    std::size_t next_word() const;

    std::string m_text;
    std::size_t m_cursor = 0;
    std::string m_killed;
    // The last entry is the line that was being written before Up was pressed.
    std::vector<std::string> m_history{""};
    std::size_t m_recalled = 0;
};

} // namespace muntin::ui
