#include "vt/screen/row_text.hpp"

#include "vt/unicode/utf8.hpp"

namespace muntin::vt {

void read_line(const Row& row, const CellStore& store, Line& line) {
    const std::span cells(row.cells(), row.length());
    // Only a row with clusters needs the most room, and a line keeps what it is given.
    const bool clusters = std::any_of(cells.begin(), cells.end(), [](Cell cell) { return cell.is(look::cluster); });
    line.text.resize(text_room(row.length(), clusters));
    line.runs.clear();
    line.links.clear();
    line.wraps = row.wraps();
    const char* end = gather_runs(cells, store, line.text.data(), [&](const CellRun& run) {
        const Pen& pen = store.pen(run.cell.pen());
        line.runs.push_back({.style = pen.style,
                             .bytes = static_cast<std::uint32_t>(run.bytes),
                             .count = static_cast<std::uint16_t>(run.count),
                             .width = static_cast<std::uint8_t>(run.cell.width()),
                             .link = link_number(line, store.link(pen.link))});
    });
    line.text.resize(end - line.text.data());
}

void write_line(const Line& line, CellStore& store, Row& row, int columns) {
    std::string_view text = line.text;
    int column = 0;
    for (const Run& run : line.runs) {
        const LinkId link = run.link ? store.intern_link(line.links[run.link - 1]) : LinkId{};
        const Look look = look::of(store.intern({run.style, link})) | (run.width == 2 ? look::wide : 0);
        for (int index = 0; index < run.count; ++index, column += run.width) {
            const std::size_t bytes = run.count == 1 ? run.bytes : sequence_length(text.front());
            if (column + run.width <= columns)
                row.put(column, store.make_cell(text.substr(0, bytes), look));
            text.remove_prefix(bytes);
        }
    }
    row.set_wrap(line.wraps ? std::min(column, columns) : 0);
}

std::uint16_t link_number(Line& line, std::string_view address) {
    if (address.empty())
        return 0;
    const auto index = std::find(line.links.begin(), line.links.end(), address) - line.links.begin();
    if (index == std::ssize(line.links))
        line.links.emplace_back(address);
    return index + 1;
}

} // namespace muntin::vt
