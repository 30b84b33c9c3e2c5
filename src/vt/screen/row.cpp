#include "vt/screen/row.hpp"

#include <cstdlib>

namespace muntin::vt {

void Row::copy(int from, std::span<const Cell> cells) {
    const std::span<Cell> target(begin_writing(from), cells.size());
    std::copy(cells.begin(), cells.end(), target.begin());
    if (target.front().is(look::tail))
        target.front() = Cell::blank(target.front().look());
    if (target.back().is(look::wide))
        target.back() = Cell::blank(target.back().look());
    end_writing(from + static_cast<int>(cells.size()));
}

void Row::shift(int from, int to, int distance, Cell blank) {
    const int gap = std::min(std::abs(distance), to - from);
    const int kept = to - from - gap;
    for (const int edge : {from, to, distance > 0 ? from + kept : from + gap})
        split_at(edge);
    Cell* const first = m_cells + from;
    if (distance > 0) {
        std::copy_backward(first, first + kept, first + kept + gap);
        std::fill_n(first, gap, blank);
    } else {
        std::copy(first + gap, first + gap + kept, first);
        std::fill_n(first + kept, gap, blank);
    }
    end_writing(to);
}

} // namespace muntin::vt
