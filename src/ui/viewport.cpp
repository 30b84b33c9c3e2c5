#include "ui/viewport.hpp"

#include "base/text.hpp"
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
    if (m_past)
        m_past->place(area);
    m_drawn_from.reset();
}

int Viewport::Crop::in_rectangle(int number) const {
    if (number < gap_start)
        return number - first;
    return number < gap_start + gap_rows ? -1 : number - first - gap_rows;
}

// What was written last matters most, and a cursor that shows matters more.
Viewport::Crop Viewport::crop() const {
    if (m_screen.size.rows <= m_area.size.rows)
        return {};
    int last = m_screen.size.rows - 1;
    while (last > m_screen.cursor.position.row && m_screen.rows[last].text.empty())
        --last;
    const int anchor = m_screen.cursor.visible ? m_screen.cursor.position.row : last;
    const int hidden = std::clamp(last + 1 - m_area.size.rows, 0, anchor);

    // Agents keep their composer at the bottom, and the blank stretch above it would push their words out of sight.
    constexpr int shortest_gap = 4;
    Crop crop{hidden};
    for (int number = 0, blank = 0; number < anchor; ++number) {
        blank = trimmed(m_screen.rows[number].text).empty() ? blank + 1 : 0;
        if (const int rows = std::min(blank - 1, hidden);
            number >= hidden && blank >= shortest_gap && rows > crop.gap_rows)
            crop = {hidden - rows, number + 1 - rows, rows};
    }
    return crop;
}

void Viewport::draw(vt::Canvas& canvas) {
    static const vt::Line blank;
    if (m_past)
        return m_past->draw(canvas);
    const auto shown = crop();
    const auto draw_line = [&](int number) {
        if (const int row = shown.in_rectangle(number); row >= 0 && row < m_area.size.rows)
            canvas.draw({m_area.origin.column, m_area.origin.row + row}, m_area.size.columns,
                        number < std::ssize(m_screen.rows) ? m_screen.rows[number] : blank);
    };
    if (std::exchange(m_drawn_from, shown) != shown) {
        for (int row = 0; row < m_area.size.rows; ++row)
            draw_line(shown.on_screen(row));
    } else {
        std::for_each(m_changed.begin(), m_changed.end(), draw_line);
    }
    m_changed.clear();
}

vt::Cursor Viewport::cursor() const {
    auto cursor = m_screen.cursor;
    cursor.position.column += m_area.origin.column;
    cursor.position.row = m_area.origin.row + crop().in_rectangle(cursor.position.row);
    if (empty() || m_past || !m_area.contains(cursor.position))
        return {.position = m_area.origin, .visible = false};
    return cursor;
}

Point Viewport::to_screen(Point on_canvas) const {
    return {std::clamp(on_canvas.column - m_area.origin.column, 0, std::max(0, m_screen.size.columns - 1)),
            std::clamp(crop().on_screen(on_canvas.row - m_area.origin.row), 0, std::max(0, m_screen.size.rows - 1))};
}

// The rows end with the rectangle's last row, so that the end of a copy looks just like the live screen.
std::vector<vt::Line> Viewport::rows_in_reach() const {
    auto rows = m_screen.rows;
    const auto [first, gap_start, gap_rows] = crop();
    rows.erase(rows.begin() + gap_start, rows.begin() + gap_start + gap_rows);
    rows.resize(first + m_area.size.rows);
    return rows;
}

void Viewport::look_back(std::vector<vt::Line> history) {
    m_history_lines = history.size();
    m_departed.clear();
    m_past.emplace().place(m_area);
    m_past->replace_from(0, std::move(history));
    m_past->replace_from(m_history_lines, rows_in_reach());
    m_past->scroll(all_lines);
}

void Viewport::add_departed(std::vector<vt::Line> lines) {
    // Past this many the lines are only counted, so that a flood cannot fill our memory.
    constexpr std::size_t most_lines = 250000;
    if (!m_past || lines.empty())
        return;
    m_past->count_new_lines(static_cast<int>(lines.size()));
    if (m_history_lines + m_departed.size() < most_lines)
        m_departed.insert(m_departed.end(), std::move_iterator(lines.begin()), std::move_iterator(lines.end()));
}

void Viewport::scroll(int lines) {
    if (!m_past)
        return;
    if (const auto arrived = m_departed.size(); arrived > 0) {
        const auto rows = rows_in_reach();
        m_departed.insert(m_departed.end(), rows.begin(), rows.end());
        m_past->replace_from(m_history_lines, std::exchange(m_departed, {}));
        m_history_lines += arrived;
    }
    m_past->scroll(lines);
    if (m_past->at_end() && !m_past->searching() && !m_past->selecting())
        go_live();
}

void Viewport::go_live() {
    m_past.reset();
    m_departed = std::vector<vt::Line>();
    m_drawn_from.reset();
}

} // namespace muntin::ui
