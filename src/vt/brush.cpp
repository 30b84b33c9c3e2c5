#include "vt/brush.hpp"

#include "base/text.hpp"
#include "vt/sgr_writer.hpp"
#include "vt/unicode/utf8.hpp"

#include <algorithm>
#include <utility>

namespace muntin::vt {
namespace {

void append_number(std::uint32_t number, std::string& bytes) {
    std::array<char, 10> digits;
    bytes.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

} // namespace

void Brush::forget(int columns) {
    m_columns = columns;
    m_position.reset();
    m_cursor_visible.reset();
    if (m_cursor_shape != CursorShape::standard)
        m_cursor_shape.reset();
}

void Brush::begin_frame(std::string& bytes) {
    m_bytes = &bytes;
    m_frame_start = bytes.size();
    if (!m_cursor_visible)
        bytes += "\x1b[0m\x1b[?7h";
}

void Brush::end_frame(const Cursor& cursor, bool atomic) {
    use_style({});
    use_link(0, {});
    move_to(cursor.position);
    if (m_cursor_shape != cursor.shape) {
        m_cursor_shape = cursor.shape;
        m_bytes->append("\x1b[").append(1, '0' + static_cast<char>(cursor.shape)).append(" q");
    }
    if ((atomic || !cursor.visible) && m_cursor_visible.value_or(true)) {
        m_bytes->insert(m_frame_start, "\x1b[?25l");
        m_cursor_visible = false;
    }
    if (m_cursor_visible != cursor.visible)
        *m_bytes += "\x1b[?25h";
    m_cursor_visible = cursor.visible;
    if (atomic)
        m_bytes->insert(m_frame_start, "\x1b[?2026h").append("\x1b[?2026l");
}

void Brush::csi(int number, char final) {
    *m_bytes += "\x1b[";
    if (number != 1)
        append_number(number, *m_bytes);
    *m_bytes += final;
}

void Brush::move_to(Point target) {
    if (m_position == target)
        return;
    const bool same_row = m_position && m_position->row == target.row;
    if (same_row && target.column == 0) {
        *m_bytes += '\r';
    } else if (same_row && target.column == m_position->column - 1) {
        *m_bytes += '\b';
    } else if (same_row) {
        const int distance = target.column - m_position->column;
        csi(std::abs(distance), distance > 0 ? 'C' : 'D');
    } else if (m_position && target == Point{0, m_position->row + 1}) {
        *m_bytes += "\r\n";
    } else if (target.column == 0) {
        csi(target.row + 1, 'H');
    } else {
        append_number(target.row + 1, m_bytes->append("\x1b["));
        append_number(target.column + 1, m_bytes->append(";"));
        *m_bytes += 'H';
    }
    m_position = target;
}

void Brush::advance(int columns) {
    m_position->column += columns;
    if (m_position->column >= m_columns)
        m_position.reset();
}

void Brush::use_style(const Style& style) {
    if (style == m_style)
        return;
    const Style pen = nearest_style(style, m_capabilities);
    append_sgr(m_pen, pen, *m_bytes);
    m_style = style;
    m_pen = pen;
}

void Brush::use_link(std::uint32_t id, std::string_view target) {
    if (std::exchange(m_link, id) == id || !m_capabilities.links)
        return;
    *m_bytes += "\x1b]8;";
    // The id lets the terminal treat pieces that were painted apart as one link.
    if (id != 0)
        append_number(id, m_bytes->append("id="));
    m_bytes->append(";").append(printable(target)).append("\x1b\\");
}

bool Brush::is_ready_for(const CanvasCell& cell) const {
    return cell.length == 1 && cell.width == 1 && cell.link == m_link && cell.style == m_style;
}

int Brush::write(const CanvasCell& cell, const CanvasRow& row) {
    use_style(cell.style);
    if (cell.link != m_link)
        use_link(cell.link, cell.link == 0 ? "" : row.link_of(cell));
    if (cell.length == 1 && cell.width == 1) {
        *m_bytes += cell.glyph[0];
    } else if (!m_capabilities.utf8) {
        m_bytes->append(1, nearest_ascii(decode_utf8(row.text_of(cell)).code_point)).append(cell.width - 1, ' ');
    } else if (cell.reach == 0) {
        *m_bytes += row.text_of(cell);
    } else {
        write_disputed(cell, row.text_of(cell));
        return cell.reach;
    }
    advance(cell.width);
    return cell.width;
}

void Brush::write_disputed(const CanvasCell& cell, std::string_view text) {
    // Blanked first, for a terminal that draws it narrower or not at all.
    const Point start = *m_position;
    m_bytes->append(cell.width, ' ');
    advance(cell.width);
    move_to(start);
    const bool may_wrap = start.column + cell.reach > m_columns;
    m_bytes->append(may_wrap ? "\x1b[?7l" : "").append(text).append(may_wrap ? "\x1b[?7h" : "");
    m_position.reset();
}

void Brush::write_space(const Style& style) {
    use_style(style);
    use_link(0, {});
    *m_bytes += ' ';
    advance(1);
}

void Brush::overflow(int width) {
    use_style({});
    use_link(0, {});
    *m_bytes += width == 1 ? " " : m_capabilities.utf8 ? "\u3000" : "  ";
    m_position.reset();
}

bool Brush::can_erase_to(const CanvasCell& cell) const {
    const Color background = m_capabilities.erases_with_background ? cell.style.background : Color();
    return cell.is_space() && cell.link == 0 && cell.style == Style{.background = background};
}

void Brush::erase(int columns, const Style& style) {
    use_style(style);
    use_link(0, {});
    if (m_position->column + columns >= m_columns)
        *m_bytes += "\x1b[K";
    else
        csi(columns, 'X');
}

void Brush::scroll(int rows) {
    use_style({});
    use_link(0, {});
    m_bytes->append(rows, '\n');
}

} // namespace muntin::vt
