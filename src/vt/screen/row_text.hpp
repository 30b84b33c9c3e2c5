#pragma once

#include "vt/line.hpp"
#include "vt/screen/ascii_cells.hpp"
#include "vt/screen/cell_store.hpp"
#include "vt/screen/row.hpp"
#include "vt/unicode/grapheme.hpp"

// Between cells and text with runs.
namespace muntin::vt {

struct CellRun {
    // The first, which all the others look like.
    Cell cell;
    int count;
    int bytes;
};

// How much room gather_runs may need for the text of so many cells.
constexpr std::size_t text_room(int cells, bool clusters = true) {
    return cells * (clusters ? longest_cluster : sizeof(std::uint32_t)) + cell_block;
}

// Writes the text of `cells` from `text` on, calls visit(CellRun) for each run, and returns the end of the text.
template <typename Visit>
char* gather_runs(std::span<const Cell> cells, const CellStore& store, char* text, Visit visit) {
    const Cell* const end = cells.data() + cells.size();
    for (const Cell* cell = cells.data(); cell < end;) {
        const Cell* const first = cell;
        const char* const start = text;
        const Look look = first->look();
        const int width = first->width();
        if (look & look::cluster) [[unlikely]] {
            const auto cluster = store.cluster(*cell);
            text = std::copy(cluster.begin(), cluster.end(), text);
            cell += width;
        } else {
            if (width == 1 && first->text() < 0x80) {
                const int count = load_ascii(cell, static_cast<int>(end - cell), look, text);
                cell += count;
                text += count;
            }
            while (cell < end && cell->look() == look) {
                const std::uint32_t bytes = cell->text();
                std::memcpy(text, &bytes, sizeof bytes);
                text += packed_length(bytes);
                cell += width;
            }
        }
        visit(CellRun{*first, static_cast<int>(cell - first) >> (width - 1), static_cast<int>(text - start)});
    }
    return text;
}

void read_line(const Row& row, const CellStore& store, Line& line);

// Into a blank row, as far as it fits.
void write_line(const Line& line, CellStore& store, Row& row, int columns);

// The number that a run of `line` gives for this address, which is added if it is new.
std::uint16_t link_number(Line& line, std::string_view address);

} // namespace muntin::vt
