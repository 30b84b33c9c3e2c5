#pragma once

#include <cstdint>
#include <string_view>

// The emulator's own decoder: it is inlined into the hot loop, and tells a cut sequence from a wrong one.
namespace muntin::vt {

inline constexpr char32_t replacement_code_point = 0xfffd;
inline constexpr std::string_view replacement_text = "\uFFFD";

struct Decoded {
    enum class Status : std::uint8_t { valid, invalid, cut };

    char32_t code_point = replacement_code_point;
    // For a sequence that is not valid, the longest start of one that could have been.
    int bytes = 1;
    Status status = Status::invalid;
};

inline bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

// For the first byte of a valid sequence.
inline int sequence_length(char first) {
    const auto byte = static_cast<std::uint8_t>(first);
    return 1 + (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
}

// Reads the first code point of a text that is not empty.
inline Decoded decode_utf8(std::string_view text) {
    const auto first = static_cast<std::uint8_t>(text[0]);
    if (first < 0x80)
        return {first, 1, Decoded::Status::valid};
    if (first < 0xc2 || first > 0xf4)
        return {};
    const int length = sequence_length(text[0]);
    char32_t code_point = first & (0x7f >> length);
    for (int index = 1; index < length; ++index) {
        if (static_cast<std::size_t>(index) == text.size())
            return {.bytes = index, .status = Decoded::Status::cut};
        if (!is_continuation(text[index]))
            return {.bytes = index};
        code_point = code_point << 6 | (text[index] & 0x3f);
        // Two bytes are enough to show an overlong form, a surrogate or a value past U+10FFFF.
        if (index == 1 && ((length == 3 && (code_point < 0x20 || code_point >> 5 == 0x1b)) ||
                           (length == 4 && (code_point < 0x10 || code_point > 0x10f))))
            return {};
    }
    return {code_point, length, Decoded::Status::valid};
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
