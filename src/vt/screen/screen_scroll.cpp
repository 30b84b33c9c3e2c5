#include "vt/screen/screen.hpp"

#include <cstdlib>

namespace muntin::vt {

// A pending wrap outlasts these two, and erasing and shifting, as in tmux and libvterm.
void Screen::index() {
    if (cursor().row != m_margins.bottom - 1)
        m_cursor.position.row += cursor().row < m_size.rows - 1;
    else if (m_margins.has_column(cursor().column))
        scroll(-1);
}

void Screen::reverse_index() {
    if (cursor().row != m_margins.top)
        m_cursor.position.row -= cursor().row > 0;
    else if (m_margins.has_column(cursor().column))
        scroll(1);
}

void Screen::index_sideways(int distance) {
    if (cursor().column == (distance < 0 ? m_margins.left : m_margins.right - 1))
        scroll_sideways(-distance);
    else
        set_cursor({std::clamp(cursor().column + distance, 0, m_size.columns - 1), cursor().row});
}

void Screen::scroll(int distance) {
    scroll_area(m_margins, distance, m_margins.top == 0 && !m_on_alternate);
}

void Screen::scroll_sideways(int distance) {
    if (within_margins())
        scroll_area_sideways(m_margins, distance);
}

void Screen::shift_rows(int distance) {
    if (within_margins())
        scroll_area({cursor().row, m_margins.left, m_margins.bottom, m_margins.right}, distance, false);
}

void Screen::shift_columns(int distance) {
    if (within_margins())
        scroll_area_sideways({m_margins.top, cursor().column, m_margins.bottom, m_margins.right}, distance);
}

void Screen::shift_characters(int distance) {
    if (m_margins.has_column(cursor().column))
        scroll_area_sideways({cursor().row, cursor().column, cursor().row + 1, m_margins.right}, distance);
}

void Screen::scroll_area(Area area, int distance, bool into_history) {
    const int height = area.bottom - area.top;
    const int count = std::min(std::abs(distance), height);
    const bool up = distance < 0;
    const Cell blank = erased_cell();
    const bool whole_rows = area.right - area.left == m_size.columns;
    if (whole_rows) {
        if (up && into_history)
            for (int row = 0; row < count; ++row)
                m_history.push(m_grid[row], m_store);
        else if (area.top > 0)
            m_grid[area.top - 1].set_wrap(0);
        m_grid.rotate_up(area.top, area.bottom, up ? count : height - count);
    } else {
        for (int moved = 0; moved < height - count; ++moved) {
            const int row = up ? area.top + moved : area.bottom - 1 - moved;
            const Cell* source = m_grid[up ? row + count : row - count].cells();
            m_grid[row].copy(area.left, {source + area.left, source + area.right});
        }
    }
    const int first_blank = up ? area.bottom - count : area.top;
    for (Row& row : m_grid.rows().subspan(first_blank, count)) {
        row.fill(area.left, area.right, blank);
        row.set_wrap(0);
    }
}

void Screen::scroll_area_sideways(Area area, int distance) {
    const Cell blank = erased_cell();
    for (int row = area.top; row < area.bottom; ++row)
        m_grid[row].shift(area.left, area.right, distance, blank);
}

} // namespace muntin::vt
