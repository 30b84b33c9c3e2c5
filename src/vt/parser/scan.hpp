#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

namespace muntin::vt {

// The bytes before the first C0 control or DEL.
struct TextSpan {
    std::size_t length = 0;
    bool ascii = true;

    bool operator==(const TextSpan&) const = default;
};

inline bool is_text_byte(char byte) {
    return static_cast<std::uint8_t>(byte) >= 0x20 && byte != 0x7f;
}

// Goes on from `span`, a byte at a time.
inline TextSpan scan_text_plainly(std::string_view bytes, TextSpan span = {}) {
    for (; span.length < bytes.size() && is_text_byte(bytes[span.length]); ++span.length)
        span.ascii &= static_cast<std::uint8_t>(bytes[span.length]) < 0x80;
    return span;
}

#if defined(__SSE2__) || defined(__ARM_NEON)

// Which of sixteen bytes are controls, and which are past ASCII.
struct ByteClasses {
    std::uint64_t controls;
    std::uint64_t high;

#if defined(__SSE2__)
    static constexpr int bits_per_byte = 1;

    explicit ByteClasses(const char* bytes) {
        const __m128i block = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
        const __m128i low = _mm_cmpeq_epi8(_mm_subs_epu8(block, _mm_set1_epi8(0x1f)), _mm_setzero_si128());
        controls = _mm_movemask_epi8(_mm_or_si128(low, _mm_cmpeq_epi8(block, _mm_set1_epi8(0x7f))));
        high = _mm_movemask_epi8(block);
    }
#else
    static constexpr int bits_per_byte = 4;

    explicit ByteClasses(const char* bytes) {
        const auto mask_of = [](uint8x16_t lanes) {
            return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(lanes), 4)), 0);
        };
        const uint8x16_t block = vld1q_u8(reinterpret_cast<const std::uint8_t*>(bytes));
        controls = mask_of(vorrq_u8(vcltq_u8(block, vdupq_n_u8(0x20)), vceqq_u8(block, vdupq_n_u8(0x7f))));
        high = mask_of(vcgeq_u8(block, vdupq_n_u8(0x80)));
    }
#endif
};

inline TextSpan scan_text(std::string_view bytes) {
    std::size_t length = 0;
    std::uint64_t high = 0;
    for (; length + 16 <= bytes.size(); length += 16) {
        const ByteClasses classes(bytes.data() + length);
        if (classes.controls) {
            high |= classes.high & (classes.controls ^ (classes.controls - 1));
            return {length + std::countr_zero(classes.controls) / ByteClasses::bits_per_byte, high == 0};
        }
        high |= classes.high;
    }
    return scan_text_plainly(bytes, {length, high == 0});
}

#else

inline TextSpan scan_text(std::string_view bytes) {
    return scan_text_plainly(bytes);
}

#endif

} // namespace muntin::vt
