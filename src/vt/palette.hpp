#pragma once

#include "vt/style.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace muntin::vt {

// Names one colour of a terminal: 0 to 255, or one of these.
enum class PaletteSlot : std::uint16_t { foreground = 256, background, cursor };

struct PaletteEntry {
    PaletteSlot slot{};
    Rgb color;

    bool operator==(const PaletteEntry&) const = default;
};

// xterm's value, with light text on black.
Rgb default_color(PaletteSlot slot);

bool is_dark(Rgb color);

// Reads "rgb:R/G/B", with one to four hex digits each, or "#RGB" in its four lengths.
std::optional<Rgb> parse_color(std::string_view specification);
// As "rgb:RRRR/GGGG/BBBB".
std::string color_specification(Rgb color);

} // namespace muntin::vt
