#pragma once

#include "vt/line.hpp"
#include "vt/modes.hpp"

namespace muntin::vt {

// A screen as a plain value, for those who look at one but do not emulate it.
struct ScreenImage {
    Size size;
    // One for each row.
    std::vector<Line> rows;
    Cursor cursor;
    std::string title;

    bool operator==(const ScreenImage&) const = default;
};

} // namespace muntin::vt
