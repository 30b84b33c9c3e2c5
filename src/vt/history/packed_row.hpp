#pragma once

#include "vt/line.hpp"
#include "vt/screen/cell_store.hpp"
#include "vt/screen/row.hpp"

// A row as history keeps it: its text, then its runs with their styles and links spelled out, then a PackedRowEnd.
// History is only ever read from its newest row back, so the sizes come last and no index is needed.
namespace muntin::vt {

struct PackedRowEnd {
    std::uint32_t run_bytes;
    std::uint32_t text_bytes : 30;
    std::uint32_t wraps : 1;
    // It is rewrapped together with the next row.
    std::uint32_t joins : 1;

    std::size_t size() const { return text_bytes + run_bytes + sizeof(PackedRowEnd); }

    static PackedRowEnd read(const char* end) {
        PackedRowEnd row{};
        std::memcpy(&row, end - sizeof row, sizeof row);
        return row;
    }
    void write(char* end) const { std::memcpy(end - sizeof *this, this, sizeof *this); }
};

class RowPacker {
public:
    PackedRowEnd pack(const Row& row, const CellStore& store);
    // Writes the row just packed, which takes row.size() bytes.
    void write(PackedRowEnd row, char* target) const;

private:
    std::vector<char> m_text;
    std::vector<char> m_runs;
};

// `end` is just past the row.
Line unpack_row(const char* end);

} // namespace muntin::vt
