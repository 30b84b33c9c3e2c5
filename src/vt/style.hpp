#pragma once

#include <cstdint>

namespace muntin::vt {

struct Rgb {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    bool operator==(const Rgb&) const = default;
};

// The terminal's default colour, one of its 256, or a 24-bit one. Its bits are part of the host protocol.
class Color {
public:
    enum class Kind : std::uint8_t { standard, indexed, rgb };

    constexpr Color() = default;
    static constexpr Color indexed(std::uint8_t index) { return from_bits(1U << 24 | index); }
    static constexpr Color rgb(Rgb value) {
        return from_bits(2U << 24 | value.red << 16 | value.green << 8 | value.blue);
    }
    static constexpr Color from_bits(std::uint32_t bits) {
        Color color;
        color.m_bits = bits;
        return color;
    }

    constexpr Kind kind() const { return static_cast<Kind>(m_bits >> 24); }
    constexpr std::uint8_t index() const { return byte(0); }
    constexpr Rgb rgb() const { return {byte(2), byte(1), byte(0)}; }
    constexpr std::uint32_t bits() const { return m_bits; }
    bool operator==(const Color&) const = default;

private:
    constexpr std::uint8_t byte(int position) const { return static_cast<std::uint8_t>(m_bits >> (8 * position)); }

    std::uint32_t m_bits = 0;
};

enum class Attribute : std::uint16_t {
    bold = 1,
    dim = 2,
    italic = 4,
    blink = 8,
    inverse = 16,
    hidden = 32,
    strike = 64,
    overline = 128,
};

// Numbered as in SGR 4:N.
enum class Underline : std::uint16_t { none, single, twice, curly, dotted, dashed };

struct Style {
    Color foreground;
    Color background;
    Color underline_color;
    std::uint16_t attributes = 0;
    Underline underline = Underline::none;

    constexpr bool has(Attribute attribute) const { return attributes & static_cast<std::uint16_t>(attribute); }
    constexpr void set(Attribute attribute, bool on = true) {
        const auto bit = static_cast<std::uint16_t>(attribute);
        attributes = on ? attributes | bit : attributes & ~bit;
    }
    bool operator==(const Style&) const = default;
};

} // namespace muntin::vt
