#pragma once

#include "vt/line.hpp"

#include <array>
#include <cstring>
#include <type_traits>
#include <unordered_map>

namespace muntin::vt {

// A plain value, so that the painter can keep and compare it. Text too long to fit is known by its hash.
struct CanvasCell {
    Style style;
    // The character's `length` bytes; a hash, if `length` is 0.
    std::array<char, 8> glyph{' '};
    std::uint32_t link = 0;
    std::uint8_t length = 1;
    // 0 for the right half of a wide character.
    std::uint8_t width = 1;
    // See disputed_width.
    std::uint16_t reach = 0;

    bool is_space() const { return length == 1 && glyph[0] == ' '; }
    bool operator==(const CanvasCell& other) const { return std::memcmp(this, &other, sizeof(other)) == 0; }
};
static_assert(std::has_unique_object_representations_v<CanvasCell>);

struct ColumnSpan {
    int begin = 0;
    int end = 0;

    bool empty() const { return begin >= end; }
};

class CanvasRow {
public:
    explicit CanvasRow(int columns) : m_cells(columns) {}

    // As Canvas::draw, for a span that lies within the row.
    void draw(ColumnSpan span, const Line& line, int skipped);

    const std::vector<CanvasCell>& cells() const { return m_cells; }
    std::string_view text_of(const CanvasCell& cell) const;
    std::string_view link_of(const CanvasCell& cell) const { return m_texts.at(cell.link); }

    bool changed() const { return !m_changes.empty(); }
    // Covers every cell that has changed since the last call.
    ColumnSpan take_changes();

private:
    void draw_run(int column, ColumnSpan span, const Line& line, const Run& run, std::string_view text);
    void set_character(CanvasCell& cell, std::string_view text);
    void put(int column, const CanvasCell& cell);
    void put_blank(int column, const Style& style);
    void drop_unused_texts();

    std::vector<CanvasCell> m_cells;
    ColumnSpan m_changes;
    // Clusters and links by their hashes.
    std::unordered_map<std::uint64_t, std::string> m_texts;
    std::size_t m_text_limit = 0;
};

} // namespace muntin::vt
