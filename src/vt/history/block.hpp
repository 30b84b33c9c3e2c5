#pragma once

#include <span>
#include <vector>

namespace muntin::vt {

// Packed rows, one after another. They can be changed only while the block is not compressed.
class Block {
public:
    // Takes over the storage of `spent`.
    Block(std::size_t capacity, Block spent);
    Block() = default;

    std::size_t capacity() const { return m_capacity; }
    std::size_t rows() const { return m_rows; }
    bool has_room(std::size_t size) const { return m_used + size <= m_capacity; }

    const char* end() const { return m_bytes.data() + m_used; }
    char* end() { return m_bytes.data() + m_used; }
    // Returns where to write it.
    char* add_row(std::size_t size) {
        ++m_rows;
        m_used += size;
        return end() - size;
    }
    void drop_row(std::size_t size) {
        --m_rows;
        m_used -= size;
    }

    void compress();
    void expand();
    // The rows of a compressed block are expanded into `buffer`.
    std::span<const char> read(std::vector<char>& buffer) const;

private:
    std::vector<char> m_bytes;
    std::size_t m_capacity = 0;
    std::size_t m_used = 0;
    std::size_t m_rows = 0;
    bool m_compressed = false;
};

} // namespace muntin::vt
