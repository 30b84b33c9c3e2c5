#include "agents/prompt_signs.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace muntin::agents {

std::size_t echoes_of(std::string_view prompt, const vt::ScreenImage& screen, const Reading& reading) {
    // This much of the first line fits in one row of any screen on which a dialog can be read.
    constexpr std::size_t start_length = 24;
    const auto start = squeezed(prompt.substr(0, prompt.find('\n'))).substr(0, start_length);
    std::size_t count = 0;
    for (int row = 0; row < std::ssize(screen.rows); ++row)
        count += !std::ranges::binary_search(reading.rows, row) && contains(squeezed(screen.rows[row].text), start);
    return count;
}

} // namespace muntin::agents
