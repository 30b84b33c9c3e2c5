#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace muntin::vt {

// Names a sequence by its bytes apart from the parameters, for use in a switch: function("?$p") is DECRQM.
constexpr std::uint32_t function(std::string_view bytes) {
    std::uint32_t packed = 0;
    for (const char byte : bytes)
        packed = packed << 8 | static_cast<std::uint8_t>(byte);
    return packed;
}

// A control sequence or an escape sequence. A parameter that was left out reads as 0.
struct Sequence {
    static constexpr int most_parameters = 32;
    static constexpr int largest_value = 0xffff;

    // The slot past the last takes in any parameters beyond the limit.
    std::array<std::uint16_t, most_parameters + 1> values{};
    int count = 0;
    // Bit N is set if a colon came before parameter N.
    std::uint64_t colons = 0;
    std::uint32_t name = 0;

    int operator[](int index) const { return index < count ? values[index] : 0; }
    int value_or(int index, int fallback) const { return (*this)[index] ? values[index] : fallback; }
    bool follows_colon(int index) const { return index < count && (colons >> index & 1); }
};

enum class StringKind : std::uint8_t { operating_system, device_control, other };

struct ControlString {
    StringKind kind;
    std::string_view text;
    // BEL or ST, which an answer repeats.
    std::string_view terminator;
};

} // namespace muntin::vt
