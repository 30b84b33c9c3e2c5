#pragma once

#include "base/geometry.hpp"
#include "vt/screen/row.hpp"

#include <vector>

namespace muntin::vt {

// The rows of one screen. A default one has none, and costs nothing.
class Grid {
public:
    Grid() = default;
    explicit Grid(Size size);
    Grid(Grid&&) = default;
    Grid& operator=(Grid&&) = default;

    Size size() const { return m_size; }
    Row& operator[](int row) { return m_top[row]; }
    const Row& operator[](int row) const { return m_top[row]; }
    std::span<Row> rows() { return {m_top, static_cast<std::size_t>(m_size.rows)}; }

    // Moves the rows from `top` to before `bottom` up by `count`; those that leave the top come in at the bottom.
    void rotate_up(int top, int bottom, int count) {
        if (count != 1 || bottom - top != m_size.rows)
            return rotate_part(top, bottom, count);
        if (m_top + m_size.rows == m_handles.data() + m_handles.size())
            rewind();
        m_top[m_size.rows] = *m_top;
        ++m_top;
        damage_all();
    }

    void damage_all() { m_all_damaged = true; }
    // Calls visit(row) for each row that has changed since the last call.
    template <typename Visit>
    void take_damage(Visit visit) {
        for (int row = 0; row < m_size.rows; ++row)
            if (m_top[row].take_damage() || m_all_damaged)
                visit(row);
        m_all_damaged = false;
    }

private:
    void rotate_part(int top, int bottom, int count);
    void rewind();

    Size m_size;
    std::vector<Cell> m_cells;
    // Twice as many as there are rows. The screen is a window that slides along them, so a scroll moves one handle.
    std::vector<Row> m_handles;
    Row* m_top = nullptr;
    bool m_all_damaged = true;
};

} // namespace muntin::vt
