#include "vt/painter.hpp"

#include "vt/line_text.hpp"

#include <algorithm>
#include <utility>

namespace muntin::vt {
namespace {

// Up to these lengths, plain characters take fewer bytes than a cursor move, or than ECH and a move.
constexpr int longest_rewritten_gap = 3;
constexpr int longest_run_of_spaces = 8;

// Equals no cell of any canvas.
constexpr CanvasCell unknown_cell{.width = 3};

} // namespace

Painter::Painter(Capabilities capabilities) : m_brush(capabilities) {}

void Painter::forget() {
    m_size = {};
}

void Painter::paint(Canvas& canvas, const Cursor& cursor, std::string& bytes) {
    paint_after({}, canvas, cursor, bytes);
}

void Painter::paint_after(std::span<const Line> departed, Canvas& canvas, const Cursor& cursor, std::string& bytes) {
    const bool whole = canvas.m_fresh || &canvas != m_followed || canvas.size() != m_size || !departed.empty();
    adopt(canvas);
    m_brush.begin_frame(bytes);
    int painted_rows = 0;
    if (whole) {
        send_off(departed);
        for (int row = 0; row < m_size.rows; ++row) {
            canvas.m_rows[row].take_changes();
            painted_rows += paint_row(row, canvas.m_rows[row], {0, m_size.columns});
        }
    } else {
        std::ranges::sort(canvas.m_changed);
        for (const int row : canvas.m_changed)
            painted_rows += paint_row(row, canvas.m_rows[row], canvas.m_rows[row].take_changes());
    }
    canvas.m_changed.clear();
    canvas.m_fresh = false;

    Cursor shown = cursor;
    shown.position = {std::clamp(cursor.position.column, 0, m_size.columns - 1),
                      std::clamp(cursor.position.row, 0, m_size.rows - 1)};
    m_brush.end_frame(shown, painted_rows > 1 || !departed.empty());
}

void Painter::adopt(const Canvas& canvas) {
    m_followed = &canvas;
    if (std::exchange(m_size, canvas.size()) == canvas.size())
        return;
    m_shown.assign(m_size.rows, {});
    m_brush.forget(m_size.columns);
}

// Paints the lines over the top rows, which most often show them already, and scrolls them off a screenful at a time.
void Painter::send_off(std::span<const Line> departed) {
    if (departed.empty())
        return;
    CanvasRow wanted(m_size.columns);
    int row = 0;
    for (const Line& line : departed) {
        wanted.draw({0, m_size.columns}, line, 0);
        paint_row(row, wanted, {0, m_size.columns});
        if (line.wraps && m_size.rows > 1)
            wrap_below(row, wanted, columns_of(line));
        if (++row >= m_size.rows - 1)
            scroll(std::exchange(row, 0));
    }
    scroll(row);
}

// A terminal marks a row as wrapped only when text runs off its end.
void Painter::wrap_below(int row, const CanvasRow& wanted, int columns) {
    // One column is left over where a wide character did not fit. A line of any other length had another width.
    const int spare = m_size.columns - columns;
    if (spare < 0 || spare > 1 || columns == 0)
        return;
    clear_if_unknown(row + 1);
    const Point last{columns - (wanted.cells()[columns - 1].width == 0 ? 2 : 1), row};
    const bool disputed = wanted.cells()[last.column].reach != 0;
    m_brush.move_to(last);
    if (disputed) {
        for (int column = last.column; column < columns; ++column)
            m_brush.write_space({});
    } else {
        m_brush.write(wanted.cells()[last.column], wanted);
    }
    m_brush.overflow(1 + spare);
    if (disputed)
        paint_character(last, wanted);

    ShownRow& below = m_shown[row + 1];
    below.continues = true;
    std::fill_n(below.cells.begin(), std::min(2 + spare, m_size.columns), unknown_cell);
}

void Painter::scroll(int rows) {
    if (rows == 0)
        return;
    m_brush.move_to({0, m_size.rows - 1});
    m_brush.scroll(rows);
    for (int row = 0; row < rows; ++row) {
        std::ranges::fill(m_shown[row].cells, CanvasCell());
        m_shown[row].continues = false;
    }
    std::rotate(m_shown.begin(), m_shown.begin() + rows, m_shown.end());
}

bool Painter::clear_if_unknown(int row) {
    if (!m_shown[row].cells.empty())
        return false;
    m_shown[row].cells.resize(m_size.columns);
    m_brush.move_to({0, row});
    m_brush.erase(m_size.columns, {});
    return true;
}

bool Painter::paint_row(int row, const CanvasRow& wanted, ColumnSpan span) {
    bool painted = clear_if_unknown(row);
    const auto& cells = wanted.cells();
    const auto& shown = m_shown[row].cells;
    for (int column = span.begin; column < span.end;) {
        if (cells[column] == shown[column]) {
            ++column;
            continue;
        }
        painted = true;
        const Point start{cells[column].width == 0 ? column - 1 : column, row};
        column = m_brush.can_erase_to(cells[column]) ? paint_blanks(start, wanted) : paint_character(start, wanted);
    }
    return painted;
}

int Painter::paint_blanks(Point start, const CanvasRow& wanted) {
    const auto& cells = wanted.cells();
    ShownRow& shown = m_shown[start.row];
    const CanvasCell& blank = cells[start.column];
    int end = start.column;
    int stale_end = end;
    for (; end < m_size.columns && cells[end] == blank; ++end)
        if (std::exchange(shown.cells[end], blank) != blank)
            stale_end = end + 1;

    approach(start, wanted);
    int column = start.column;
    // Some terminals take the erasing of a whole row to end the wrapped line above it.
    if (column == 0 && shown.continues) {
        m_brush.write_space(blank.style);
        ++column;
    }
    // Spaces written at the end of a row would be copied along with its text.
    if (column < stale_end && (end == m_size.columns || stale_end - column > longest_run_of_spaces))
        m_brush.erase((end == m_size.columns ? end : stale_end) - column, blank.style);
    else
        for (; column < stale_end; ++column)
            m_brush.write_space(blank.style);
    return end;
}

// Goes on over every cell into which the terminal may have let the character spill.
int Painter::paint_character(Point start, const CanvasRow& wanted) {
    const auto& cells = wanted.cells();
    int column = start.column;
    for (int touched = column + 1; column < std::min(touched, m_size.columns); column += cells[column].width) {
        approach({column, start.row}, wanted);
        touched = std::max(touched, column + m_brush.write(cells[column], wanted));
        std::copy_n(&cells[column], cells[column].width, &m_shown[start.row].cells[column]);
    }
    return column;
}

void Painter::approach(Point target, const CanvasRow& wanted) {
    const auto from = m_brush.position();
    if (from == target)
        return;
    if (from && from->row == target.row && from->column < target.column &&
        target.column - from->column <= longest_rewritten_gap) {
        const auto gap = std::span(wanted.cells()).subspan(from->column, target.column - from->column);
        if (std::ranges::all_of(gap, [this](const CanvasCell& cell) { return m_brush.is_ready_for(cell); }))
            for (const CanvasCell& cell : gap)
                m_brush.write(cell, wanted);
    }
    m_brush.move_to(target);
}

} // namespace muntin::vt
