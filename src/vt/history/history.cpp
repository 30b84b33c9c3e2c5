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

} // namespace

// Walks from the newest row to the oldest.
class History::Reader {
public:
    explicit Reader(const History& history) : m_block(history.m_blocks.rbegin()), m_left(history.m_rows) {
        if (m_left > 0)
            m_end = m_block->end();
    }

    bool done() const { return m_left == 0; }

    Line row() {
        Line line = unpack_row(m_end);
        m_end -= PackedRowEnd::read(m_end).size();
        if (--m_left > 0 && m_end == m_block->bytes.data())
            m_end = (++m_block)->end();
        return line;
    }

    // The next row and those that join it, oldest first.
    std::vector<Line> line() {
        std::vector<Line> rows;
        do
            rows.push_back(row());
        while (!done() && PackedRowEnd::read(m_end).joins);
        std::reverse(rows.begin(), rows.end());
        return rows;
    }

private:
    std::deque<Block>::const_reverse_iterator m_block;
    std::size_t m_left;
    const char* m_end = nullptr;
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
    if (m_blocks.empty() || m_blocks.back().used + packed.size() > m_blocks.back().bytes.size())
        add_block(packed.size());
    Block& block = m_blocks.back();
    m_packer.write(packed, block.end());
    block.used += packed.size();
    ++block.rows;
    ++m_block_rows;
    ++m_current_rows;
    m_rows = std::min(m_rows + 1, m_most_rows);
}

void History::add_block(std::size_t least_size) {
    const auto size = std::max(block_size, least_size);
    std::vector<char> bytes;
    while (!m_blocks.empty() &&
           (m_block_rows - m_blocks.front().rows >= m_rows || m_block_bytes + size > m_most_bytes)) {
        Block& oldest = m_blocks.front();
        m_block_rows -= oldest.rows;
        m_block_bytes -= oldest.bytes.size();
        if (oldest.bytes.size() == size)
            bytes = std::move(oldest.bytes);
        m_blocks.pop_front();
    }
    m_rows = std::min(m_rows, m_block_rows);
    bytes.resize(size);
    m_blocks.push_back({std::move(bytes)});
    m_block_bytes += size;
}

void History::clear() {
    m_blocks.clear();
    m_block_bytes = m_block_rows = m_rows = m_current_rows = m_joined_bytes = 0;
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
    block.used -= PackedRowEnd::read(block.end()).size();
    if (--block.rows == 0) {
        m_block_bytes -= block.bytes.size();
        m_blocks.pop_back();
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

std::vector<Line> History::newest(std::size_t limit, int columns) const {
    std::vector<Line> rows;
    for (Reader reader(*this); !reader.done() && rows.size() < limit;) {
        if (rows.size() < m_current_rows) {
            rows.push_back(reader.row());
            continue;
        }
        auto line = rewrap(reader.line(), columns);
        for (auto row = line.rbegin(); row != line.rend() && rows.size() < limit; ++row)
            rows.push_back(std::move(*row));
    }
    std::reverse(rows.begin(), rows.end());
    return rows;
}

} // namespace muntin::vt
