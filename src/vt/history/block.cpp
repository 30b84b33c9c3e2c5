#include "vt/history/block.hpp"

#include <zstd.h>

#include <new>

namespace muntin::vt {
namespace {

// The sizes and the data are our own, so only an allocation can fail.
std::size_t checked(std::size_t result) {
    if (ZSTD_isError(result))
        throw std::bad_alloc();
    return result;
}

} // namespace

Block::Block(std::size_t capacity, Block spent) : m_capacity(capacity) {
    if (spent.m_bytes.size() == capacity)
        m_bytes = std::move(spent.m_bytes);
    m_bytes.resize(capacity);
}

void Block::compress() {
    constexpr int quickest_level = 1;
    std::vector<char> buffer(ZSTD_compressBound(m_used));
    const auto size = checked(ZSTD_compress(buffer.data(), buffer.size(), m_bytes.data(), m_used, quickest_level));
    // Freed first, so that the smaller copy can take its place.
    m_bytes = std::vector<char>();
    m_bytes.assign(buffer.data(), buffer.data() + size);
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
    checked(ZSTD_decompress(buffer.data(), buffer.size(), m_bytes.data(), m_bytes.size()));
    return {buffer.data(), m_used};
}

} // namespace muntin::vt
