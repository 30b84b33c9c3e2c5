#include "vt/canvas_row.hpp"

#include "vt/disputed_width.hpp"
#include "vt/unicode/utf8.hpp"

#include <algorithm>
#include <utility>

namespace muntin::vt {
namespace {

std::uint64_t hash_in(const CanvasCell& cell) {
    std::uint64_t hash = 0;
    std::memcpy(&hash, cell.glyph.data(), sizeof(hash));
    return hash;
}

} // namespace

void CanvasRow::draw(ColumnSpan span, const Line& line, int skipped) {
    // Wide characters that lie across the span's ends lose their other halves too.
    if (m_cells[span.begin].width == 0)
        put_blank(span.begin - 1, m_cells[span.begin - 1].style);
    if (m_cells[span.end - 1].width == 2)
        put_blank(span.end, m_cells[span.end - 1].style);

    int column = span.begin - skipped;
    for (int before = span.begin; before < std::min(column, span.end); ++before)
        put(before, {});
    std::string_view text = line.text;
    for (auto run = line.runs.begin(); run != line.runs.end() && column < span.end; ++run) {
        const auto run_text = text.substr(0, run->bytes);
        if (column + run->columns() > span.begin)
            draw_run(column, span, line, *run, run_text);
        column += run->columns();
        text.remove_prefix(run_text.size());
    }
    const CanvasCell blank;
    for (column = std::max(column, span.begin); column < span.end; ++column)
        put(column, blank);
    if (m_texts.size() > m_text_limit)
        drop_unused_texts();
}

void CanvasRow::draw_run(int column, ColumnSpan span, const Line& line, const Run& run, std::string_view text) {
    CanvasCell plain{.style = run.style, .width = run.width};
    if (run.link != 0) {
        const std::string& link = line.links.at(run.link - 1);
        plain.link = static_cast<std::uint32_t>(std::hash<std::string>()(link)) | 1;
        m_texts.try_emplace(plain.link, link);
    }
    for (int index = 0; index < run.count && column < span.end && !text.empty(); ++index, column += run.width) {
        const auto character = run.count == 1 ? text : text.substr(0, sequence_length(text.front()));
        text.remove_prefix(character.size());
        if (column + run.width <= span.begin)
            continue;
        if (column < span.begin || column + run.width > span.end) {
            put_blank(std::max(column, span.begin), run.style);
            continue;
        }
        CanvasCell cell = plain;
        if (character.size() == 1)
            cell.glyph[0] = character.front();
        else
            set_character(cell, character);
        put(column, cell);
        if (run.width == 2)
            put(column + 1, {.glyph = {}, .width = 0});
    }
}

void CanvasRow::set_character(CanvasCell& cell, std::string_view text) {
    // A joiner at the end would capture whichever character the terminal is sent next.
    constexpr std::string_view joiner = "\u200d";
    while (text.size() > joiner.size() && text.ends_with(joiner))
        text.remove_suffix(joiner.size());
    cell.reach = disputed_width(text, cell.width);
    if (text.size() <= cell.glyph.size()) {
        cell.length = text.size();
        std::ranges::copy(text, cell.glyph.begin());
        return;
    }
    const std::uint64_t hash = std::hash<std::string_view>()(text);
    cell.length = 0;
    std::memcpy(cell.glyph.data(), &hash, sizeof(hash));
    m_texts.try_emplace(hash, text);
}

inline void CanvasRow::put(int column, const CanvasCell& cell) {
    if (m_cells[column] == cell)
        return;
    m_cells[column] = cell;
    m_changes = {changed() ? std::min(m_changes.begin, column) : column, std::max(m_changes.end, column + 1)};
}

void CanvasRow::put_blank(int column, const Style& style) {
    put(column, {.style = style});
}

void CanvasRow::drop_unused_texts() {
    decltype(m_texts) used;
    for (const CanvasCell& cell : m_cells) {
        if (cell.length == 0)
            used.insert(m_texts.extract(hash_in(cell)));
        if (cell.link != 0)
            used.insert(m_texts.extract(cell.link));
    }
    m_texts = std::move(used);
    m_text_limit = 2 * m_texts.size() + 4;
}

std::string_view CanvasRow::text_of(const CanvasCell& cell) const {
    return cell.length == 0 ? m_texts.at(hash_in(cell)) : std::string_view(cell.glyph.data(), cell.length);
}

ColumnSpan CanvasRow::take_changes() {
    return std::exchange(m_changes, {});
}

} // namespace muntin::vt
