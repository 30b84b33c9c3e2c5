#include "base/geometry.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin {

Size clamp_screen(Size size) {
    return {std::clamp(size.columns, 1, largest_screen.columns), std::clamp(size.rows, 1, largest_screen.rows)};
}

Size parse_size(std::string_view text) {
    if (const auto parts = split(text, 'x'); parts.size() == 2) {
        const Size size{parse_number<int>(parts[0]).value_or(0), parse_number<int>(parts[1]).value_or(0)};
        if (size == clamp_screen(size))
            return size;
    }
    throw Error(ExitCode::bad_usage,
                quoted_text(text) + " is not a size; give COLUMNSxROWS, from 1x1 to " + to_string(largest_screen));
}

std::string to_string(Size size) {
    return std::to_string(size.columns) + 'x' + std::to_string(size.rows);
}

} // namespace muntin
