#include "vt/disputed_width.hpp"

#include "vt/unicode/utf8.hpp"

#include <algorithm>
#include <array>

namespace muntin::vt {
namespace {

struct AgreedRange {
    char32_t first;
    char32_t last;
    int width;
};

// Common characters that are older than any terminal's tables, and have never changed width.
constexpr auto agreed_ranges = std::to_array<AgreedRange>({
    {0x0020, 0x00ac, 1}, // Latin, up to the soft hyphen
    {0x00ae, 0x02ff, 1}, // Latin
    {0x0300, 0x036f, 0}, // accents
    {0x0384, 0x0482, 1}, // Greek, Cyrillic
    {0x048a, 0x0513, 1}, // Cyrillic
    {0x05d0, 0x05ea, 1}, // Hebrew
    {0x0621, 0x064a, 1}, // Arabic
    {0x1e00, 0x1ef9, 1}, // Latin
    {0x2010, 0x2027, 1}, // punctuation
    {0x2030, 0x205e, 1}, // punctuation
    {0x2190, 0x22ff, 1}, // arrows, mathematics
    {0x2500, 0x25fc, 1}, // box drawing, blocks, shapes
    {0x2800, 0x28ff, 1}, // Braille
    {0x3000, 0x3029, 2}, // CJK punctuation
    {0x3041, 0x3096, 2}, // hiragana
    {0x30a0, 0x30ff, 2}, // katakana
    {0x4e00, 0x9fa5, 2}, // Han
    {0xac00, 0xd7a3, 2}, // Hangul
    {0xff01, 0xff60, 2}, // full-width forms
});

} // namespace

int disputed_width(std::string_view character, int width) {
    int code_points = 0;
    int widest = 0;
    bool agreed = true;
    for (; !character.empty(); ++code_points) {
        const Decoded decoded = decode_utf8(character);
        character.remove_prefix(decoded.bytes);
        const auto* range = std::ranges::lower_bound(agreed_ranges, decoded.code_point, {}, &AgreedRange::last);
        const bool known = range != agreed_ranges.end() && range->first <= decoded.code_point;
        const bool selector = decoded.code_point == 0xfe0e || decoded.code_point == 0xfe0f;
        widest = selector ? std::max(widest, 2) : widest + (known ? range->width : 2);
        agreed = agreed && known;
    }
    return agreed && code_points == 1 && widest == width ? 0 : std::max(widest, width);
}

} // namespace muntin::vt
