#pragma once

#include <algorithm>
#include <string_view>

namespace muntin {

// Most text is this, and it needs no decoding, no escaping and no tables of widths.
inline std::string_view printable_ascii_prefix(std::string_view text) {
    return {text.begin(), std::ranges::find_if(text, [](char byte) { return byte < ' ' || byte > '~'; })};
}

} // namespace muntin
