#pragma once

#include <algorithm>
#include <string_view>

namespace muntin {

inline bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

inline std::ptrdiff_t code_points_in(std::string_view text) {
    return std::ssize(text) - std::ranges::count_if(text, is_continuation);
}

// At most that many bytes, and no part of a character.
inline std::string_view utf8_prefix(std::string_view text, std::size_t bytes) {
    auto cut = std::min(text.size(), bytes);
    while (cut > 0 && cut < text.size() && is_continuation(text[cut]))
        --cut;
    return text.substr(0, cut);
}

} // namespace muntin
