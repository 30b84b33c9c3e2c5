#pragma once

#include "vt/line.hpp"

#include <span>

namespace muntin::vt {

// Joins the rows of one line and cuts them again at `columns`; there is at least one, before and after.
// Blanks at the end of the line never make a row of their own. At one column, a wide character overhangs its row.
std::vector<Line> rewrap(std::span<const Line> rows, int columns);

} // namespace muntin::vt
