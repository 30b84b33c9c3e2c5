#pragma once

#include "base/geometry.hpp"

#include <array>
#include <cstdint>

namespace muntin::bench {

enum class Payload { plain_log, colored_diff, cjk_and_emoji, inline_redraws, full_screen };

inline constexpr std::array all_payloads{Payload::plain_log, Payload::colored_diff, Payload::cjk_and_emoji,
                                         Payload::inline_redraws, Payload::full_screen};

// The screen that payloads are made for.
inline constexpr Size payload_screen{120, 40};

std::string_view name_of(Payload kind);

// At least `bytes` of output, in whole lines or frames. Lines end in CR LF, and there are no queries.
// A seed gives the same bytes on every platform.
std::string generate(Payload kind, std::uint32_t seed, std::size_t bytes);
// So many lines of the plain log.
std::string log_of(std::uint32_t seed, int lines);

} // namespace muntin::bench
