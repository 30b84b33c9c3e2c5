#pragma once

#include "vt/style.hpp"

namespace muntin::vt {

enum class ColorDepth { none, eight, sixteen, indexed, direct };

// What the user's terminal can show. Anything else is drawn as the nearest thing that it can.
struct Capabilities {
    ColorDepth colors = ColorDepth::direct;
    bool styled_underlines = true;
    bool links = true;
    // Erasing fills with the current background colour.
    bool erases_with_background = true;
    bool utf8 = true;
};

Style nearest_style(Style style, const Capabilities& capabilities);

// What stands for a character on a terminal without UTF-8.
char nearest_ascii(char32_t code_point);

} // namespace muntin::vt
