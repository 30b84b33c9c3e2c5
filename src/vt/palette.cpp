#include "vt/palette.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <array>

namespace muntin::vt {

Rgb default_color(PaletteSlot slot) {
    static constexpr std::array<std::uint32_t, 16> named{0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd,
                                                         0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00,
                                                         0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff};
    static constexpr std::array<std::uint8_t, 6> cube{0, 95, 135, 175, 215, 255};
    const int index = static_cast<int>(slot);
    if (index < 16)
        return Color::from_bits(named[index]).rgb();
    if (index < 232)
        return {cube[(index - 16) / 36], cube[(index - 16) / 6 % 6], cube[(index - 16) % 6]};
    if (index < 256) {
        const auto grey = static_cast<std::uint8_t>(8 + 10 * (index - 232));
        return {grey, grey, grey};
    }
    return Color::from_bits(named[slot == PaletteSlot::background ? 0 : 7]).rgb();
}

bool is_dark(Rgb color) {
    const auto [red, green, blue] = color;
    return 299 * red + 587 * green + 114 * blue < 128'000;
}

std::optional<Rgb> parse_color(std::string_view specification) {
    // "rgb:" digits are a fraction of full brightness; "#" digits are the high bits.
    const bool scaled = specification.starts_with("rgb:");
    std::vector<std::string_view> parts;
    if (scaled) {
        parts = split(specification.substr(4), '/');
    } else if (specification.starts_with('#') && specification.size() % 3 == 1) {
        const auto digits = specification.size() / 3;
        for (std::size_t part = 0; part < 3; ++part)
            parts.push_back(specification.substr(1 + part * digits, digits));
    }
    std::array<std::uint8_t, 3> levels{};
    if (parts.size() != levels.size())
        return std::nullopt;
    for (std::size_t part = 0; part < levels.size(); ++part) {
        const auto value = parse_number<unsigned>(parts[part], 16);
        const auto bits = 4 * parts[part].size();
        if (!value || bits > 16)
            return std::nullopt;
        levels[part] = (scaled ? *value * 0xffff / ((1U << bits) - 1) : *value << (16 - bits)) >> 8;
    }
    return Rgb{levels[0], levels[1], levels[2]};
}

std::string color_specification(Rgb color) {
    return formatted("rgb:{:04x}/{:04x}/{:04x}", color.red * 0x101, color.green * 0x101, color.blue * 0x101);
}

} // namespace muntin::vt
