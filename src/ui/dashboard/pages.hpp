#pragma once

#include "protocol/session_info.hpp"
#include "ui/colors.hpp"
#include "vt/line.hpp"

// The text of the tabs other than the screen.
namespace muntin::ui {

struct Paragraph {
    // One line, as its author wrote it.
    std::string text;
    Look look;

    bool operator==(const Paragraph&) const = default;
};

using Page = std::vector<Paragraph>;

// Adds each line of the text, with spaces for its tabs.
void add_lines(Page& page, std::string_view text, Look look = {}, std::string_view prefix = "");

// From the result of the "transcript" operation.
Page transcript_page(const json::array& turns);
Page diff_page(std::string_view diff);
Page documents_page(const std::vector<Path>& files);

// Safe for a terminal, and wrapped between words where it can be.
std::vector<vt::Line> set_in_lines(const Page& page, int columns, const Colors& colors);

} // namespace muntin::ui
