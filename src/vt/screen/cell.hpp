#pragma once

#include "vt/unicode/utf8.hpp"

namespace muntin::vt {

// Names a Pen in a CellStore. The first is the default pen.
enum class PenId : std::uint32_t {};

// All of a cell but its text: a pen and some flags. Neighbours with one look make a run.
using Look = std::uint32_t;
namespace look {
inline constexpr Look wide = 1;
// The right half of a wide character. It has no text, and always follows a wide cell.
inline constexpr Look tail = 2;
// The text is a place in the CellStore.
inline constexpr Look cluster = 4;
// Spared by selective erasing.
inline constexpr Look guarded = 8;
inline constexpr Look shape = wide | tail | cluster;
inline constexpr int flag_bits = 4;

constexpr Look of(PenId pen) {
    return static_cast<Look>(pen) << flag_bits;
}
} // namespace look

// Its text is one code point as packed UTF-8, so that reading a row needs no encoding.
// That is kept exclusive-ored with a space, so that a cell of zeros is an unstyled blank.
class Cell {
public:
    constexpr Cell() = default;
    constexpr Cell(std::uint32_t text, Look look) : m_bits(std::uint64_t{look} << 32 | (text ^ ' ')) {}
    static constexpr Cell blank(Look look) { return {' ', look & ~look::shape}; }
    static constexpr Cell tail(Look look) { return {' ', (look & ~look::shape) | look::tail}; }

    constexpr std::uint32_t text() const { return static_cast<std::uint32_t>(m_bits) ^ ' '; }
    constexpr Look look() const { return m_bits >> 32; }
    constexpr PenId pen() const { return PenId{look() >> look::flag_bits}; }
    constexpr bool is(Look flag) const { return look() & flag; }
    constexpr int width() const { return is(look::wide) ? 2 : 1; }
    constexpr Cell with_pen(PenId pen) const { return {text(), look::of(pen) | (look() % (1 << look::flag_bits))}; }

    bool operator==(const Cell&) const = default;

private:
    std::uint64_t m_bits = 0;
};

static_assert(sizeof(Cell) == 8);

} // namespace muntin::vt
