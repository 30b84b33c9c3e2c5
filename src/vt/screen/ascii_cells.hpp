#pragma once

#include "vt/screen/cell.hpp"

#include <algorithm>

// ASCII into and out of cells, eight at a time. The compiler turns these vectors into SSE2 or NEON.
namespace muntin::vt {

// So many cells can be read past the end of any row.
inline constexpr int cell_block = 8;

namespace lanes {

using Bytes = std::uint8_t __attribute__((vector_size(16)));
using Halves = std::uint16_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));
using Longs = std::uint64_t __attribute__((vector_size(16)));

inline constexpr std::uint64_t every_byte = 0x0101010101010101;

inline Words load_pair(const Cell* cells) {
    Words pair;
    std::memcpy(&pair, cells, sizeof pair);
    return pair;
}

inline void store_four(Words texts, Words looks, Cell* cells) {
    const Words first = __builtin_shufflevector(texts, looks, 0, 4, 1, 5);
    const Words second = __builtin_shufflevector(texts, looks, 2, 6, 3, 7);
    std::memcpy(static_cast<void*>(cells), &first, sizeof first);
    std::memcpy(static_cast<void*>(cells + 2), &second, sizeof second);
}

inline void store_block(const char* text, Words looks, Cell* cells) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, text, sizeof eight);
    const auto bytes = std::bit_cast<Bytes>(Longs{eight ^ (every_byte * ' '), 0});
    const auto halves = std::bit_cast<Halves>(
        __builtin_shufflevector(bytes, Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    const Halves low = __builtin_shufflevector(halves, Halves{}, 0, 8, 1, 9, 2, 10, 3, 11);
    const Halves high = __builtin_shufflevector(halves, Halves{}, 4, 12, 5, 13, 6, 14, 7, 15);
    store_four(std::bit_cast<Words>(low), looks, cells);
    store_four(std::bit_cast<Words>(high), looks, cells + 4);
}

// The low byte of each cell, with its top bit set if the cell is not ASCII with this look.
inline std::uint64_t load_block(const Cell* cells, Look look) {
    const auto marked = [&](int offset) {
        const Words first = load_pair(cells + offset);
        const Words second = load_pair(cells + offset + 4);
        const Words texts = __builtin_shufflevector(first, second, 0, 4, 2, 6);
        const Words looks = __builtin_shufflevector(first, second, 1, 5, 3, 7);
        const auto unlike = std::bit_cast<Words>(((looks ^ look) | (texts >> 7)) != 0);
        return std::bit_cast<Longs>((texts & 0x7f) | (unlike & 0x80));
    };
    const Longs even_and_odd = marked(0) | marked(2) << 16;
    return even_and_odd[0] | even_and_odd[1] << 8;
}

} // namespace lanes

inline void store_ascii(const char* text, int count, Look look, Cell* cells) {
    if (count < cell_block) {
        for (int index = 0; index < count; ++index)
            cells[index] = Cell(static_cast<std::uint8_t>(text[index]), look);
        return;
    }
    const lanes::Words looks{look, look, look, look};
    // The last block overlaps the one before it, which saves a loop over the remainder.
    const int last = count - cell_block;
    for (int index = 0; index < last; index += cell_block)
        lanes::store_block(text + index, looks, cells + index);
    lanes::store_block(text + last, looks, cells + last);
}

// Copies the text of the first cells that are ASCII with this look, at most `limit`, and returns how many they are.
// It may write a block more than that.
inline int load_ascii(const Cell* cells, int limit, Look look, char* text) {
    for (int count = 0;; count += cell_block) {
        const std::uint64_t block = lanes::load_block(cells + count, look) ^ (lanes::every_byte * ' ');
        std::memcpy(text + count, &block, sizeof block);
        const std::uint64_t stops = block & (lanes::every_byte * 0x80);
        if (stops || count + cell_block >= limit)
            return std::min(count + std::countr_zero(stops) / 8, limit);
    }
}

} // namespace muntin::vt
