#pragma once

#include "vt/history/block.hpp"
#include "vt/history/packed_row.hpp"

#include <deque>

namespace muntin::vt {

// The rows that have left the top of the screen, packed in blocks. Each stays at the width that it had, and is
// rewrapped only when it is read, so a resize costs nothing here.
class History {
public:
    explicit History(std::size_t most_rows);

    void push(const Row& row, const CellStore& store);
    void clear();
    // The rows so far are not at the screen's width any more.
    void outdate() { m_current_rows = 0; }
    // The newest row no longer goes on in the screen's first.
    void end_line();

    // The newest block is never compressed, since rows are added to it and taken from it.
    bool compressible() const { return m_compressed + 1 < m_blocks.size(); }
    // Compresses the oldest blocks that are not yet, up to about so many bytes of them.
    void compress(std::size_t bytes);

    bool empty() const { return m_rows == 0; }
    // The newest row goes on in the screen's first.
    bool unfinished() const { return !empty() && PackedRowEnd::read(m_blocks.back().end()).wraps; }
    // Takes out the rows of the newest line, as they were kept.
    std::vector<Line> take_line();

    // How many rows have ever been pushed.
    std::uint64_t pushed() const { return m_pushed; }
    // At most `limit` rows, which take at most about `most_bytes` of memory, oldest first.
    std::vector<Line> newest(std::size_t limit, std::size_t most_bytes, int columns) const;

private:
    class Reader;

    void add_block(std::size_t least_size);
    void drop_newest();

    std::size_t m_most_rows;
    std::size_t m_most_bytes;
    // None is empty. The oldest is dropped whole, once none of its rows is within the limit.
    std::deque<Block> m_blocks;
    // The oldest so many.
    std::size_t m_compressed = 0;
    // As if none were compressed, so that what is kept does not depend on when that is done.
    std::size_t m_block_bytes = 0;
    std::size_t m_block_rows = 0;
    // The newest so many are the ones that count.
    std::size_t m_rows = 0;
    // The newest so many are at the screen's width.
    std::size_t m_current_rows = 0;
    // The text of the newest rows that join one another.
    std::size_t m_joined_bytes = 0;
    std::uint64_t m_pushed = 0;
    RowPacker m_packer;
};

} // namespace muntin::vt
