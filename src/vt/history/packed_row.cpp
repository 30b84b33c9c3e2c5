#include "vt/history/packed_row.hpp"

#include "vt/screen/row_text.hpp"

namespace muntin::vt {
namespace {

// A run is a byte of flags, its count, its bytes, the words of its style that are not zero, and perhaps a link.
using StyleWords = std::array<std::uint32_t, 4>;
constexpr std::uint8_t wide_flag = 16;
constexpr std::uint8_t linked_flag = 32;
// Without this, a linked run has the last address given.
constexpr std::uint8_t address_flag = 64;
// A row that is all unstyled ASCII keeps no run. The run would take little room, but hardly compresses.
constexpr std::size_t plain_run = 1 + 2 * sizeof(std::uint16_t);
constexpr std::size_t longest_run = 1 + 3 * sizeof(std::uint16_t) + sizeof(Style);

template <typename Value>
void put(char*& bytes, Value value) {
    std::memcpy(bytes, &value, sizeof value);
    bytes += sizeof value;
}

template <typename Value>
Value take(const char*& bytes) {
    Value value{};
    std::memcpy(&value, bytes, sizeof value);
    bytes += sizeof value;
    return value;
}

// Returns the flags that say which words were written.
std::uint8_t put_style(char*& bytes, const Style& style) {
    const auto words = std::bit_cast<StyleWords>(style);
    unsigned flags = 0;
#pragma GCC unroll 4
    for (std::size_t word = 0; word < words.size(); ++word) {
        // Always stored, and kept only if it is not zero: a branch here would be a coin toss.
        std::memcpy(bytes, &words[word], sizeof words[word]);
        const unsigned kept = words[word] != 0;
        bytes += kept * sizeof words[word];
        flags |= kept << word;
    }
    return flags;
}

void make_room(std::vector<char>& buffer, std::size_t size) {
    if (buffer.size() < size)
        buffer.resize(size);
}

} // namespace

PackedRowEnd RowPacker::pack(const Row& row, const CellStore& store) {
    const int length = row.length();
    std::size_t run_room = length * longest_run + 1;
    make_room(m_text, text_room(length));
    make_room(m_runs, run_room);
    char* runs = m_runs.data();
    LinkId last_link{};
    const char* text_end = gather_runs({row.cells(), row.cells() + length}, store, m_text.data(), [&](CellRun run) {
        const Pen& pen = store.pen(run.cell.pen());
        char* const flags = runs++;
        put<std::uint16_t>(runs, run.count);
        put<std::uint16_t>(runs, run.bytes);
        *flags = static_cast<char>(put_style(runs, pen.style) | (run.cell.is(look::wide) ? wide_flag : 0));
        if (pen.link == LinkId{}) [[likely]]
            return;
        *flags |= linked_flag;
        if (std::exchange(last_link, pen.link) == pen.link)
            return;
        *flags |= address_flag;
        const auto address = store.link(pen.link);
        put<std::uint16_t>(runs, address.size());
        const auto used = runs - m_runs.data();
        make_room(m_runs, run_room += address.size());
        runs = std::copy(address.begin(), address.end(), m_runs.data() + used);
    });
    if (runs == m_runs.data() + plain_run && m_runs[0] == 0 && text_end == m_text.data() + length)
        runs = m_runs.data();
    return {static_cast<std::uint32_t>(runs - m_runs.data()), static_cast<std::uint32_t>(text_end - m_text.data()),
            row.wraps(), row.wraps()};
}

void RowPacker::write(PackedRowEnd row, char* target) const {
    std::memcpy(target, m_text.data(), row.text_bytes);
    std::memcpy(target + row.text_bytes, m_runs.data(), row.run_bytes);
    row.write(target + row.size());
}

Line unpack_row(const char* end) {
    const auto row = PackedRowEnd::read(end);
    const char* bytes = end - row.size();
    Line line{.text = std::string(bytes, row.text_bytes), .wraps = row.wraps != 0};
    bytes += row.text_bytes;
    if (row.run_bytes == 0 && row.text_bytes > 0)
        line.runs.push_back({.bytes = row.text_bytes, .count = static_cast<std::uint16_t>(row.text_bytes)});
    std::uint16_t link = 0;
    while (bytes != end - sizeof row) {
        const auto flags = take<std::uint8_t>(bytes);
        Run& run = line.runs.emplace_back();
        run.count = take<std::uint16_t>(bytes);
        run.bytes = take<std::uint16_t>(bytes);
        run.width = flags & wide_flag ? 2 : 1;
        StyleWords words{};
        for (std::size_t word = 0; word < words.size(); ++word)
            if (flags >> word & 1)
                words[word] = take<std::uint32_t>(bytes);
        run.style = std::bit_cast<Style>(words);
        if (flags & address_flag) {
            const std::size_t length = take<std::uint16_t>(bytes);
            link = link_number(line, {bytes, length});
            bytes += length;
        }
        run.link = flags & linked_flag ? link : 0;
    }
    return line;
}

} // namespace muntin::vt
