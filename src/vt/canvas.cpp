#include "vt/canvas.hpp"

#include <algorithm>

namespace muntin::vt {

Canvas::Canvas(Size size) : m_size(clamp_screen(size)), m_rows(m_size.rows, CanvasRow(m_size.columns)) {
    m_changed.reserve(m_rows.size());
}

void Canvas::draw(Point origin, int columns, const Line& line, int skipped) {
    const ColumnSpan span{std::max(origin.column, 0), std::min(origin.column + columns, m_size.columns)};
    if (span.empty() || origin.row < 0 || origin.row >= m_size.rows)
        return;
    CanvasRow& row = m_rows[origin.row];
    const bool listed = row.changed();
    row.draw(span, line, skipped + span.begin - origin.column);
    if (!listed && row.changed())
        m_changed.push_back(origin.row);
}

} // namespace muntin::vt
