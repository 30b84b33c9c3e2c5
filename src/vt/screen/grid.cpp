#include "vt/screen/grid.hpp"

#include "vt/screen/ascii_cells.hpp"

namespace muntin::vt {

Grid::Grid(Size size)
    : m_size(size), m_cells((size.columns + 1) * size.rows + cell_block), m_handles(2 * size.rows),
      m_top(m_handles.data()) {
    for (int row = 0; row < size.rows; ++row)
        m_top[row] = Row(&m_cells[row * (size.columns + 1)]);
}

void Grid::rotate_part(int top, int bottom, int count) {
    if (count == 1) {
        // The usual case, which as one block move is several times faster than std::rotate.
        const Row first = m_top[top];
        *std::copy(m_top + top + 1, m_top + bottom, m_top + top) = first;
    } else {
        std::rotate(m_top + top, m_top + top + count, m_top + bottom);
    }
    for (int row = top; row < bottom; ++row)
        m_top[row].damage();
}

void Grid::rewind() {
    std::copy_n(m_top, m_size.rows, m_handles.data());
    m_top = m_handles.data();
}

} // namespace muntin::vt
