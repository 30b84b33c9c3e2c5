#pragma once

#include "base/utf8.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

// The emulator's own decoder: it is inlined into the hot loop, and tells a cut sequence from a wrong one.
namespace muntin::vt {

inline constexpr char32_t replacement_code_point = 0xfffd;
inline constexpr std::string_view replacement_text = "\uFFFD";

struct Decoded {
    enum class Status : std::uint8_t { valid, invalid, cut };

    char32_t code_point = replacement_code_point;
    // The bytes of a valid sequence, as from packed_text.
    std::uint32_t packed = 0;
    // For a sequence that is not valid, the longest start of one that could have been.
    int bytes = 1;
    Status status = Status::invalid;
};

// For the first byte of a valid sequence.
inline int sequence_length(char first) {
    const auto byte = static_cast<std::uint8_t>(first);
    return 1 + (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
}

static_assert(std::endian::native == std::endian::little, "text is packed by copying it");

// The first four bytes, or as many as there are, in a word with the first one lowest.
inline std::uint32_t packed_text(std::string_view text) {
    std::uint32_t word = 0;
    if (text.size() >= sizeof word) {
        std::memcpy(&word, text.data(), sizeof word);
        return word;
    }
    for (std::size_t index = 0; index < text.size(); ++index)
        word |= std::uint32_t{static_cast<std::uint8_t>(text[index])} << (8 * index);
    return word;
}

// Of one packed code point.
inline int packed_length(std::uint32_t text) {
    return static_cast<int>(std::bit_width(text | 1) + 7) / 8;
}

// For a text that does not start with a valid sequence.
inline Decoded decode_fault(std::string_view text) {
    const auto first = static_cast<std::uint8_t>(text[0]);
    if (first < 0xc2 || first > 0xf4)
        return {};
    // The second byte shows an overlong form, a surrogate or a value past U+10FFFF.
    const int second = text.size() > 1 ? static_cast<std::uint8_t>(text[1]) : -1;
    if (second >= 0 && ((first == 0xe0 && second < 0xa0) || (first == 0xed && second >= 0xa0) ||
                        (first == 0xf0 && second < 0x90) || (first == 0xf4 && second >= 0x90)))
        return {};
    int bytes = 1;
    while (bytes < std::ssize(text) && is_continuation(text[bytes]))
        ++bytes;
    return {.bytes = bytes, .status = bytes == std::ssize(text) ? Decoded::Status::cut : Decoded::Status::invalid};
}

// Reads the first code point of a text that is not empty.
[[gnu::always_inline]] inline Decoded decode_utf8(std::string_view text) {
    constexpr auto valid = Decoded::Status::valid;
    const std::uint32_t word = packed_text(text);
    const auto six_bits = [word](int byte) { return word >> (8 * byte) & 0x3f; };
    if ((word & 0x80) == 0)
        return {word & 0x7f, word & 0x7f, 1, valid};
    if ((word & 0xc0c0f0) == 0x8080e0) {
        const char32_t code_point = (word & 0x0f) << 12 | six_bits(1) << 6 | six_bits(2);
        if (code_point >= 0x800 && (code_point & 0xf800) != 0xd800)
            return {code_point, word & 0xffffff, 3, valid};
    } else if ((word & 0xc0e0) == 0x80c0) {
        if (const char32_t code_point = (word & 0x1f) << 6 | six_bits(1); code_point >= 0x80)
            return {code_point, word & 0xffff, 2, valid};
    } else if ((word & 0xc0c0c0f8) == 0x808080f0) {
        const char32_t code_point = (word & 7) << 18 | six_bits(1) << 12 | six_bits(2) << 6 | six_bits(3);
        if (code_point >= 0x10000 && code_point <= 0x10ffff)
            return {code_point, word, 4, valid};
    }
    return decode_fault(text);
}

// Reads the last code point of valid text that is not empty.
inline char32_t last_code_point(std::string_view text) {
    auto start = text.size() - 1;
    while (is_continuation(text[start]))
        --start;
    return decode_utf8(text.substr(start)).code_point;
}

inline bool is_control(char32_t code_point) {
    return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0);
}

} // namespace muntin::vt
