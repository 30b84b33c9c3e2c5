#include "ui/viewport.hpp"

#include "protocol/mirror.hpp"

#include <algorithm>

namespace muntin::ui {

void Viewport::update(protocol::Frame& frame) {
    if (frame.size != m_screen.size || m_changed.size() > m_screen.rows.size()) {
        m_drawn_from.reset();
        m_changed.clear();
    }
    for (const auto& row : frame.rows)
        m_changed.push_back(row.number);
    protocol::apply_frame(frame, m_screen);
}

void Viewport::show(vt::ScreenImage screen) {
    m_screen = std::move(screen);
    m_drawn_from.reset();
}

void Viewport::place(Rect area) {
    m_area = area;
    m_drawn_from.reset();
}

// What was written last matters most, and a cursor that shows matters more.
int Viewport::first_row() const {
    if (m_screen.size.rows <= m_area.size.rows)
        return 0;
    int last = m_screen.size.rows - 1;
    while (last > m_screen.cursor.position.row && m_screen.rows[last].text.empty())
        --last;
    const int first = std::max(0, last + 1 - m_area.size.rows);
    return m_screen.cursor.visible ? std::min(first, m_screen.cursor.position.row) : first;
}

void Viewport::draw(vt::Canvas& canvas) {
    static const vt::Line blank;
    const auto& lines = scrolled() ? m_past : m_screen.rows;
    const int first = scrolled() ? m_past_top : first_row();
    const auto draw_line = [&](int number) {
        if (const int row = number - first; row >= 0 && row < m_area.size.rows)
            canvas.draw({m_area.origin.column, m_area.origin.row + row}, m_area.size.columns,
                        number < std::ssize(lines) ? lines[number] : blank);
    };
    if (std::exchange(m_drawn_from, first) != first) {
        for (int row = 0; row < m_area.size.rows; ++row)
            draw_line(first + row);
    } else if (!scrolled()) {
        std::for_each(m_changed.begin(), m_changed.end(), draw_line);
    }
    m_changed.clear();
}

vt::Cursor Viewport::cursor() const {
    auto cursor = m_screen.cursor;
    cursor.position.column += m_area.origin.column;
    cursor.position.row += m_area.origin.row - first_row();
    if (empty() || scrolled() || !m_area.contains(cursor.position))
        return {.position = m_area.origin, .visible = false};
    return cursor;
}

Point Viewport::to_screen(Point on_canvas) const {
    return {std::clamp(on_canvas.column - m_area.origin.column, 0, std::max(0, m_screen.size.columns - 1)),
            std::clamp(on_canvas.row - m_area.origin.row + first_row(), 0, std::max(0, m_screen.size.rows - 1))};
}

void Viewport::look_back(protocol::Contents contents, int lines) {
    m_past = std::move(contents.history);
    m_past_top = m_live_top = static_cast<int>(m_past.size()) + first_row();
    m_past.insert(m_past.end(), contents.screen.rows.begin(), contents.screen.rows.end());
    scroll(lines);
}

void Viewport::scroll(int lines) {
    if (!scrolled())
        return;
    m_past_top = std::max(0, m_past_top + lines);
    if (m_past_top >= m_live_top)
        m_past = std::vector<vt::Line>();
    m_drawn_from.reset();
}

} // namespace muntin::ui
