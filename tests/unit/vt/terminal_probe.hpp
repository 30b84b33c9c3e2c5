#pragma once

#include "vt/line_text.hpp"
#include "vt/terminal.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace muntin::test {

inline vt::Terminal terminal_after(Size size, std::string_view output, vt::TerminalOptions options = {}) {
    vt::Terminal terminal(size, options);
    terminal.feed(output);
    return terminal;
}

// The rows with a bar between them, without the blank ones at the end.
inline std::string barred(std::span<const vt::Line> rows) {
    auto text = to_text(rows, vt::Markup::plain, vt::Wrapping::keep_rows);
    text.erase(text.find_last_not_of('\n') + 1);
    std::replace(text.begin(), text.end(), '\n', '|');
    return text;
}

inline std::string shown(const vt::Terminal& terminal) {
    return barred(terminal.image().rows);
}

inline std::string shown_after(Size size, std::string_view output) {
    return shown(terminal_after(size, output));
}

inline std::vector<vt::Line> history_and_screen(const vt::Terminal& terminal) {
    auto rows = terminal.history();
    for (auto& row : terminal.image().rows)
        rows.push_back(std::move(row));
    return rows;
}

inline std::string replies_to(std::string_view output) {
    return terminal_after({80, 24}, output).take_replies();
}

} // namespace muntin::test
