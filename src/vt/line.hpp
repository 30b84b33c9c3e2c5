#pragma once

#include "vt/style.hpp"

#include <string>
#include <vector>

namespace muntin::vt {

// Neighbouring characters that look alike and are equally wide, so that a reader needs no Unicode tables.
// With `count` 1 all the bytes are one character, which may be a whole cluster. Otherwise each is one code point.
struct Run {
    Style style;
    std::uint32_t bytes = 0;
    std::uint16_t count = 0;
    // Columns for each character: 1 or 2.
    std::uint8_t width = 1;
    // 0 for none; otherwise Line::links[link - 1].
    std::uint16_t link = 0;

    int columns() const { return count * width; }
    bool operator==(const Run&) const = default;
};

// A row as it leaves the emulator: valid UTF-8 without controls, wholly covered by the runs.
// Blank cells are spaces, and unstyled ones at the end of a row that does not wrap are left out.
struct Line {
    std::string text;
    std::vector<Run> runs;
    std::vector<std::string> links;
    // The text goes on in the next row.
    bool wraps = false;

    bool operator==(const Line&) const = default;
};

} // namespace muntin::vt
