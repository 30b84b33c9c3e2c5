#pragma once

#include <string_view>
#include <vector>

namespace muntin::ui {

// Where a long line is broken. In a command, a break at a space would look like the start of another.
enum class Breaks { anywhere, between_words };

// Splits one line of printable text into rows of at most `columns`. Joined together, the rows are the whole line.
std::vector<std::string_view> wrap_line(std::string_view line, int columns, Breaks breaks = Breaks::between_words);

} // namespace muntin::ui
