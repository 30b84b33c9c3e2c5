#include "vt/screen/screen.hpp"

#include "vt/history/rewrap.hpp"
#include "vt/line_text.hpp"
#include "vt/screen/row_text.hpp"

#include <optional>

namespace muntin::vt {
namespace {

// The rows of the resized screen, gathered from the bottom up, and the cursor among them.
struct Reflowed {
    std::deque<Line> rows;
    // Its column may be past the last.
    std::optional<Point> cursor;

    int count() const { return static_cast<int>(rows.size()); }

    void prepend(std::vector<Line> line) {
        rows.insert(rows.begin(), std::make_move_iterator(line.begin()), std::make_move_iterator(line.end()));
        if (cursor)
            cursor->row += static_cast<int>(line.size());
    }
};

// Follows a place in the rows of a line to the same character in its new rows.
Point follow(Point place, std::span<const Line> before, std::span<const Line> after) {
    Point moved{place.column, 0};
    for (const Line& row : before.first(place.row))
        moved.column += columns_of(row);
    for (; moved.row + 1 < std::ssize(after) && moved.column >= columns_of(after[moved.row]); ++moved.row)
        moved.column -= columns_of(after[moved.row]);
    return moved;
}

int rows_in_use(const Grid& grid, int cursor_row) {
    int rows = grid.size().rows;
    while (rows > cursor_row + 1 && grid[rows - 1].length() == 0)
        --rows;
    return rows;
}

} // namespace

void Screen::resize(Size size) {
    if (size == m_size)
        return;
    CursorState& main_cursor = m_on_alternate ? m_hidden_cursor : m_cursor;
    // Mode 1049 saved the cursor where it was, and has to find it in the same text.
    const bool saved_at_cursor = m_saved[0].position == main_cursor.position;
    reflow(m_on_alternate ? m_hidden_grid : m_grid, main_cursor, size);
    for (CursorState& saved : m_saved)
        saved.wrap_pending = false;
    if (saved_at_cursor) {
        m_saved[0].position = main_cursor.position;
        m_saved[0].wrap_pending = main_cursor.wrap_pending;
    }
    if (m_on_alternate)
        crop(size);
    else
        m_hidden_grid = {};
    m_size = size;
    m_margins = whole();
    sweep();
}

// Only the lines that the new screen will show are rewrapped. Those above go to history as they are.
void Screen::reflow(Grid& grid, CursorState& cursor, Size size) {
    const bool rewraps = size.columns != m_size.columns;
    const int used = rows_in_use(grid, cursor.position.row);
    Reflowed reflowed;
    int end = used;
    while (end > 0 && (!reflowed.cursor || reflowed.count() < size.rows)) {
        int start = end - 1;
        while (rewraps && start > 0 && grid[start - 1].wraps())
            --start;
        auto before = rewraps && start == 0 && m_history.unfinished() ? m_history.take_line() : std::vector<Line>();
        const Point place{cursor.position.column + cursor.wrap_pending,
                          cursor.position.row - start + static_cast<int>(before.size())};
        for (int row = start; row < end; ++row)
            read_line(grid[row], m_store, before.emplace_back());
        const auto after = rewraps ? rewrap(before, size.columns) : before;
        reflowed.prepend(after);
        if (!reflowed.cursor && cursor.position.row >= start)
            reflowed.cursor = follow(place, before, after);
        end = start;
    }
    for (int row = 0; row < end; ++row)
        m_history.push(grid[row], m_store);
    if (rewraps)
        m_history.outdate();
    // A screen that was full stays full.
    while (used == m_size.rows && reflowed.count() < size.rows && !m_history.empty())
        reflowed.prepend(rewrap(m_history.take_line(), size.columns));

    // Rows that do not fit leave by the top, but never the cursor's.
    const int top = std::clamp(reflowed.count() - size.rows, 0, reflowed.cursor->row);
    // Two columns, so that a wide character reaches history whole.
    Grid passage({std::max(size.columns, 2), 1});
    for (int row = 0; row < top; ++row) {
        write_line(reflowed.rows[row], m_store, passage[0], passage.size().columns);
        m_history.push(passage[0], m_store);
        passage[0].fill(0, passage.size().columns, {});
    }
    grid = Grid(size);
    for (int row = 0; row < std::min(size.rows, reflowed.count() - top); ++row)
        write_line(reflowed.rows[top + row], m_store, grid[row], size.columns);
    cursor.position = {std::min(reflowed.cursor->column, size.columns - 1), reflowed.cursor->row - top};
    cursor.wrap_pending = reflowed.cursor->column == size.columns;
}

// A program on the alternate screen draws it again, so it is only cut or padded.
void Screen::crop(Size size) {
    const int top = std::max(0, cursor().row + 1 - size.rows);
    const auto columns = static_cast<std::size_t>(std::min(size.columns, m_size.columns));
    Grid cropped(size);
    for (int row = 0; row < std::min(size.rows, m_size.rows - top); ++row)
        cropped[row].copy(0, {m_grid[top + row].cells(), columns});
    m_grid = std::move(cropped);
    set_cursor({std::min(cursor().column, size.columns - 1), cursor().row - top});
}

} // namespace muntin::vt
