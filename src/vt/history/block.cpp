#include "vt/history/block.hpp"

#include <lz4.h>

namespace muntin::vt {

Block::Block(std::size_t capacity, Block spent) : m_capacity(capacity) {
    if (spent.m_bytes.size() == capacity)
        m_bytes = std::move(spent.m_bytes);
    m_bytes.resize(capacity);
}

void Block::compress() {
    const int used = static_cast<int>(m_used);
    std::vector<char> buffer(LZ4_compressBound(used));
    const int size = LZ4_compress_default(m_bytes.data(), buffer.data(), used, static_cast<int>(buffer.size()));
    // Freed first, so that the smaller copy can take its place.
    m_bytes = std::vector<char>();
    m_bytes.assign(buffer.begin(), buffer.begin() + size);
    m_compressed = true;
}

void Block::expand() {
    std::vector<char> bytes;
    read(bytes);
    m_bytes = std::move(bytes);
    m_compressed = false;
}

std::span<const char> Block::read(std::vector<char>& buffer) const {
    if (!m_compressed)
        return {m_bytes.data(), m_used};
    buffer.resize(m_capacity);
    LZ4_decompress_safe(m_bytes.data(), buffer.data(), static_cast<int>(m_bytes.size()), static_cast<int>(m_capacity));
    return {buffer.data(), m_used};
}

} // namespace muntin::vt
