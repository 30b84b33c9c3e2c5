#pragma once

#include "vt/canvas.hpp"
#include "vt/modes.hpp"

#include <span>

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

// Remembers what is on the user's terminal, and writes the bytes that change it.
// Each call leaves the pen reset, no link open and autowrap on, so other output may come between calls.
class Painter {
public:
    explicit Painter(Capabilities capabilities);

    // The terminal's screen, cursor or size changed behind our back: the next paint draws everything.
    void forget();

    // Appends the bytes that make the terminal show `canvas` and `cursor`; nothing, if it already does.
    void paint(Canvas& canvas, const Cursor& cursor, std::string& bytes);

    // The same, after first sending `departed`, oldest first, off the top into the terminal's own scrollback.
    void paint_after(std::span<const Line> departed, Canvas& canvas, const Cursor& cursor, std::string& bytes);
};

} // namespace muntin::vt
