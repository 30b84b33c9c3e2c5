#pragma once

#include "vt/screen/cell.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace muntin::vt {

// A handle to a row's cells, which is all that moves when the screen scrolls. One more cell than there are columns
// can be read. Ranges leave out their end, and no change leaves half of a wide character behind.
class Row {
public:
    Row() = default;
    explicit Row(Cell* cells) : m_cells(cells) {}

    Cell operator[](int column) const { return m_cells[column]; }
    const Cell* cells() const { return m_cells; }
    // Every cell after these is an unstyled blank.
    std::span<Cell> used_cells() { return {m_cells, m_used}; }

    // The columns that hold its text: up to where it wraps, or else to its last cell that is not an unstyled blank.
    int length() const {
        int length = m_used;
        while (length > m_wraps_at && m_cells[length - 1] == Cell{})
            --length;
        return std::max<int>(length, m_wraps_at);
    }

    bool wraps() const { return m_wraps_at != 0; }
    // Short of the last column if a wide character did not fit there; 0 for a row that does not wrap.
    void set_wrap(int column) {
        m_damaged |= m_wraps_at != column;
        m_wraps_at = column;
    }

    // Cells may be stored directly, from `from` on, between these two calls.
    Cell* begin_writing(int from) {
        split_at(from);
        return m_cells + from;
    }
    void end_writing(int to) {
        if (m_cells[to].is(look::tail)) [[unlikely]]
            m_cells[to] = Cell::blank(m_cells[to].look());
        m_used = std::max<int>(m_used, to);
        m_damaged = true;
    }

    // One character, of either width.
    void put(int column, Cell cell) {
        Cell* cells = begin_writing(column);
        cells[0] = cell;
        if (cell.is(look::wide))
            cells[1] = Cell::tail(cell.look());
        end_writing(column + cell.width());
    }

    // With a narrow cell.
    void fill(int from, int to, Cell cell) {
        if (cell == Cell{})
            return clear(from, to);
        std::fill_n(begin_writing(from), to - from, cell);
        end_writing(to);
    }

    void copy(int from, std::span<const Cell> cells);
    // Moves the range's cells right, or left if `distance` is negative. Those that leave it are lost.
    void shift(int from, int to, int distance, Cell blank);

    void damage() { m_damaged = true; }
    bool take_damage() { return std::exchange(m_damaged, false); }

private:
    void split_at(int column) {
        if (m_cells[column].is(look::tail)) [[unlikely]]
            m_cells[column - 1] = m_cells[column] = Cell::blank(m_cells[column].look());
    }

    void clear(int from, int to) {
        if (from >= m_used)
            return;
        to = std::min<int>(to, m_used);
        std::memset(static_cast<void*>(begin_writing(from)), 0, (to - from) * sizeof(Cell));
        end_writing(to);
        if (to == m_used)
            m_used = from;
    }

    Cell* m_cells = nullptr;
    std::uint16_t m_used = 0;
    std::uint16_t m_wraps_at = 0;
    bool m_damaged = false;
};

} // namespace muntin::vt
