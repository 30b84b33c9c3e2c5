#include "vt/screen/screen.hpp"

namespace muntin::vt {

void Screen::move_up(int count) {
    const int top = cursor().row >= m_margins.top ? m_margins.top : 0;
    set_cursor({cursor().column, std::max(cursor().row - count, top)});
}

void Screen::move_down(int count) {
    const int bottom = cursor().row < m_margins.bottom ? m_margins.bottom : m_size.rows;
    set_cursor({cursor().column, std::min(cursor().row + count, bottom - 1)});
}

void Screen::move_right(int count) {
    set_cursor({std::min(cursor().column + count, right_limit() - 1), cursor().row});
}

void Screen::move_left(int count) {
    if (m_modes.reverse_wrap && m_modes.autowrap)
        return move_left_wrapping(count - m_cursor.wrap_pending);
    const int left = cursor().column >= m_margins.left ? m_margins.left : 0;
    set_cursor({std::max(cursor().column - count, left), cursor().row});
}

// From the left margin to the right one of the row above, and from the top margin to the bottom.
void Screen::move_left_wrapping(int count) {
    const int left = cursor().column >= m_margins.left ? m_margins.left : 0;
    const int beyond = count - (cursor().column - left);
    if (beyond <= 0)
        return set_cursor({cursor().column - count, cursor().row});
    const Area rows = m_margins.has_row(cursor().row) ? m_margins : whole();
    const int width = m_margins.right - left;
    const int cells = width * (rows.bottom - rows.top);
    const int place = ((cursor().row - rows.top) * width + cells - beyond % cells) % cells;
    set_cursor({left + place % width, rows.top + place / width});
}

// A pending wrap stays, as in xterm.
void Screen::tab_forward(int count) {
    if (m_modes.tab_wraps && m_modes.autowrap && m_cursor.wrap_pending)
        wrap(cursor().column + 1);
    const int last = right_limit() - 1;
    int& column = m_cursor.position.column;
    while (count > 0 && column < last)
        count -= m_tab_stops[++column];
}

void Screen::tab_backward(int count) {
    int column = cursor().column;
    while (count > 0 && column > addressable().left)
        count -= m_tab_stops[--column];
    set_cursor({column, cursor().row});
}

void Screen::set_origin_mode(bool on) {
    m_cursor.origin = on;
    move_to({});
}

void Screen::set_row_margins(int top, int bottom) {
    bottom = std::min(bottom, m_size.rows);
    if (bottom - top < 2)
        return;
    m_margins.top = top;
    m_margins.bottom = bottom;
    move_to({});
}

void Screen::set_column_margins(int left, int right) {
    right = std::min(right, m_size.columns);
    if (right - left < 2)
        return;
    m_margins.left = left;
    m_margins.right = right;
    move_to({});
}

void Screen::clear_column_margins() {
    m_margins.left = 0;
    m_margins.right = m_size.columns;
}

} // namespace muntin::vt
