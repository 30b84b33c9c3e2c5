#pragma once

#include "base/geometry.hpp"

#include <cstdint>

namespace muntin::vt {

enum class MouseTracking : std::uint8_t { off, presses, clicks, drags, motion };
enum class MouseEncoding : std::uint8_t { bytes, utf8, sgr, urxvt, sgr_pixels };

// What a program has asked for that changes how input reaches it.
struct InputModes {
    bool application_cursor = false;
    bool application_keypad = false;
    bool bracketed_paste = false;
    bool focus_reports = false;
    // LNM: Enter sends CR LF.
    bool newline = false;
    // Mode 1007 is on and the alternate screen shows: the wheel sends cursor keys.
    bool wheel_sends_arrows = false;
    MouseTracking mouse_tracking = MouseTracking::off;
    MouseEncoding mouse_encoding = MouseEncoding::bytes;
    std::uint8_t kitty_flags = 0;
    std::uint8_t modify_other_keys = 0;

    bool operator==(const InputModes&) const = default;
};

// Numbered as in DECSCUSR.
enum class CursorShape : std::uint8_t {
    standard,
    blinking_block,
    block,
    blinking_underline,
    underline,
    blinking_bar,
    bar,
};

struct Cursor {
    Point position;
    bool visible = true;
    CursorShape shape = CursorShape::standard;

    bool operator==(const Cursor&) const = default;
};

// What programs are told that a cell measures, since a session has no pixels of its own.
inline constexpr int cell_pixel_width = 8;
inline constexpr int cell_pixel_height = 16;

} // namespace muntin::vt
