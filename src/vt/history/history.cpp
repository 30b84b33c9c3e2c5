#include "vt/history/history.hpp"

#include "vt/history/rewrap.hpp"

namespace muntin::vt {
namespace {

constexpr std::size_t block_size = 16 << 10;

// Several times what a row of highlighted code takes. Rows that average more shorten the history.
constexpr std::size_t bytes_per_row = 1024;
constexpr std::size_t least_byte_limit = 1 << 20;

// A longer line is rewrapped in pieces, so that reading its last row does not mean reading them all.
constexpr std::size_t longest_joined_text = 16 << 10;

std::size_t memory_of(const Line& line) {
    auto bytes = sizeof line + line.text.size() + line.runs.size() * sizeof(Run);
    for (const auto& link : line.links)
        bytes += link.size();
    return bytes;
}

} // namespace

// Walks from the newest row to the oldest.
class History::Reader {
public:
    explicit Reader(const History& history) : m_next_block(history.m_blocks.rbegin()), m_left(history.m_rows) {
        find_row();
    }

    bool done() const { return m_left == 0; }

    Line row() {
        Line line = unpack_row(end());
        m_unread = m_unread.first(m_unread.size() - PackedRowEnd::read(end()).size());
        --m_left;
        find_row();
        return line;
    }

    // The next row and those that join it, oldest first.
    std::vector<Line> line() {
        std::vector<Line> rows;
        do
            rows.push_back(row());
        while (!done() && PackedRowEnd::read(end()).joins);
        std::reverse(rows.begin(), rows.end());
        return rows;
    }

private:
    const char* end() const { return m_unread.data() + m_unread.size(); }

    void find_row() {
        if (!done() && m_unread.empty())
            m_unread = (m_next_block++)->read(m_expanded);
    }

    std::deque<Block>::const_reverse_iterator m_next_block;
    std::size_t m_left;
    std::vector<char> m_expanded;
    std::span<const char> m_unread;
};

History::History(std::size_t most_rows)
    : m_most_rows(most_rows),
      m_most_bytes(std::clamp(most_rows, least_byte_limit / bytes_per_row, SIZE_MAX / bytes_per_row) * bytes_per_row) {}

void History::push(const Row& row, const CellStore& store) {
    ++m_pushed;
    if (m_most_rows == 0)
        return;
    PackedRowEnd packed = m_packer.pack(row, store);
    m_joined_bytes += packed.text_bytes;
    if (m_joined_bytes > longest_joined_text)
        packed.joins = false;
    if (!packed.joins)
        m_joined_bytes = 0;
    if (m_blocks.empty() || !m_blocks.back().has_room(packed.size()))
        add_block(packed.size());
    m_packer.write(packed, m_blocks.back().add_row(packed.size()));
    ++m_block_rows;
    ++m_current_rows;
    m_rows = std::min(m_rows + 1, m_most_rows);
}

void History::add_block(std::size_t least_size) {
    const auto size = std::max(block_size, least_size);
    Block spent;
    while (!m_blocks.empty() &&
           (m_block_rows - m_blocks.front().rows() >= m_rows || m_block_bytes + size > m_most_bytes)) {
        spent = std::move(m_blocks.front());
        m_blocks.pop_front();
        m_block_rows -= spent.rows();
        m_block_bytes -= spent.capacity();
        m_compressed -= m_compressed > 0;
    }
    m_rows = std::min(m_rows, m_block_rows);
    m_blocks.emplace_back(size, std::move(spent));
    m_block_bytes += size;
}

void History::compress(std::size_t bytes) {
    for (std::size_t done = 0; done < bytes && compressible(); ++m_compressed) {
        m_blocks[m_compressed].compress();
        done += m_blocks[m_compressed].capacity();
    }
}

void History::clear() {
    m_blocks.clear();
    m_compressed = m_block_bytes = m_block_rows = m_rows = m_current_rows = m_joined_bytes = 0;
}

void History::end_line() {
    m_joined_bytes = 0;
    if (empty())
        return;
    auto row = PackedRowEnd::read(m_blocks.back().end());
    row.wraps = row.joins = false;
    row.write(m_blocks.back().end());
}

void History::drop_newest() {
    Block& block = m_blocks.back();
    block.drop_row(PackedRowEnd::read(block.end()).size());
    if (block.rows() == 0) {
        m_block_bytes -= block.capacity();
        m_blocks.pop_back();
        if (m_compressed > 0 && m_compressed == m_blocks.size())
            m_blocks[--m_compressed].expand();
    }
    --m_block_rows;
    --m_rows;
    m_current_rows -= m_current_rows > 0;
}

std::vector<Line> History::take_line() {
    auto rows = Reader(*this).line();
    for (std::size_t taken = 0; taken < rows.size(); ++taken)
        drop_newest();
    m_joined_bytes = 0;
    return rows;
}

std::vector<Line> History::newest(std::size_t limit, std::size_t most_bytes, int columns) const {
    std::vector<Line> rows;
    rows.reserve(std::min({limit, m_rows, most_bytes / sizeof(Line)}));
    std::size_t bytes = 0;
    const auto wants_more = [&] { return rows.size() < limit && bytes <= most_bytes; };
    const auto take = [&](Line row) {
        bytes += memory_of(row);
        if (bytes <= most_bytes)
            rows.push_back(std::move(row));
    };
    for (Reader reader(*this); !reader.done() && wants_more();) {
        if (rows.size() < m_current_rows) {
            take(reader.row());
            continue;
        }
        auto line = rewrap(reader.line(), columns);
        for (auto row = line.rbegin(); row != line.rend() && wants_more(); ++row)
            take(std::move(*row));
    }
    std::reverse(rows.begin(), rows.end());
    return rows;
}

} // namespace muntin::vt
