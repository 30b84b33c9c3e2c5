#include "vt/screen/screen.hpp"

#include "vt/unicode/utf8.hpp"

namespace muntin::vt {

Area Screen::on_screen(Area area) const {
    const Area bounds = addressable();
    return {bounds.top + area.top, bounds.left + area.left, std::min(bounds.top + area.bottom, bounds.bottom),
            std::min(bounds.left + area.right, bounds.right)};
}

void Screen::erase(Area area, Erasing erasing) {
    if (area.empty())
        return;
    const Cell blank = erased_cell();
    const bool spares = erasing == Erasing::selective || (erasing == Erasing::plain && m_guard == Guard::absolute);
    for (Row& row : m_grid.rows().subspan(area.top, area.bottom - area.top)) {
        if (area.right == m_size.columns)
            row.set_wrap(0);
        if (!spares) {
            row.fill(area.left, area.right, blank);
            continue;
        }
        for (int column = area.left; column < area.right; ++column)
            if (!row[column].is(look::guarded))
                row.fill(column, column + 1, blank);
    }
}

void Screen::erase_in_row(Extent extent, Erasing erasing) {
    const auto [column, row] = cursor();
    erase({row, extent == Extent::after ? column : 0, row + 1, extent == Extent::before ? column + 1 : m_size.columns},
          erasing);
}

void Screen::erase_in_screen(Extent extent, Erasing erasing) {
    if (!m_on_alternate && (extent != Extent::after || cursor() == Point{}))
        m_history.end_line();
    erase_in_row(extent, erasing);
    if (extent != Extent::after)
        erase({0, 0, cursor().row, m_size.columns}, erasing);
    if (extent != Extent::before)
        erase({cursor().row + 1, 0, m_size.rows, m_size.columns}, erasing);
}

void Screen::erase_characters(int count) {
    const auto [column, row] = cursor();
    erase({row, column, row + 1, std::min(column + count, m_size.columns)}, Erasing::plain);
}

void Screen::erase_area(Area area, Erasing erasing) {
    // Unlike the other selective erasures, this one takes no notice of SPA.
    erase(on_screen(area), erasing == Erasing::selective && m_guard == Guard::absolute ? Erasing::total : erasing);
}

void Screen::fill_area(Area area, std::string_view character) {
    area = on_screen(area);
    const Cell cell(packed_text(character), current_look());
    for (int row = area.top; row < area.bottom && !area.empty(); ++row)
        m_grid[row].fill(area.left, area.right, cell);
}

void Screen::copy_area(Area area, Point target) {
    const Area from = on_screen(area);
    const Area to = on_screen(
        {target.row, target.column, target.row + from.bottom - from.top, target.column + from.right - from.left});
    if (to.empty())
        return;
    const int height = to.bottom - to.top;
    std::vector<Cell> cells(to.right - to.left);
    for (int copied = 0; copied < height; ++copied) {
        // In the order that reads each row before it is overwritten.
        const int offset = to.top > from.top ? height - 1 - copied : copied;
        std::copy_n(m_grid[from.top + offset].cells() + from.left, cells.size(), cells.begin());
        m_grid[to.top + offset].copy(to.left, cells);
    }
}

void Screen::restyle_area(Area area, bool rectangular, const std::function<void(Style&)>& change) {
    area = on_screen(area);
    sweep_if_due();
    for (int index = area.top; index < area.bottom; ++index) {
        Row& row = m_grid[index];
        const int right = rectangular || index == area.bottom - 1 ? area.right : m_size.columns;
        for (int column = rectangular || index == area.top ? area.left : 0; column < right; ++column) {
            if (row[column].is(look::tail))
                continue;
            Pen pen = m_store.pen(row[column].pen());
            change(pen.style);
            row.put(column, row[column].with_pen(m_store.intern(pen)));
        }
    }
}

std::uint16_t Screen::checksum(Area area) const {
    area = on_screen(area);
    std::uint16_t sum = 0;
    for (int row = area.top; row < area.bottom; ++row) {
        for (int column = area.left; column < area.right; ++column) {
            std::uint32_t storage = 0;
            sum += decode_utf8(text_of(m_grid[row][column], storage)).code_point;
        }
    }
    return sum;
}

void Screen::show_alignment_pattern() {
    m_margins = whole();
    set_origin_mode(false);
    for (Row& row : m_grid.rows()) {
        row.fill(0, m_size.columns, Cell('E', 0));
        row.set_wrap(0);
    }
}

} // namespace muntin::vt
