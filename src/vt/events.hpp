#pragma once

#include "base/geometry.hpp"

#include <cstdint>
#include <string>
#include <variant>

// What a person did, apart from how any terminal spells it. The numbers here are part of the host protocol.
namespace muntin::vt {

// Bits as in the kitty keyboard protocol.
using Modifiers = std::uint8_t;
namespace modifier {
inline constexpr Modifiers shift = 1, alt = 2, control = 4, super = 8;
}

// Keys that type no character have code points past the end of Unicode, so that no text can be mistaken for one.
namespace key {
inline constexpr char32_t tab = 9, enter = 13, escape = 27, space = 32, backspace = 127;
inline constexpr char32_t insert = 0x110000, del = 0x110001, left = 0x110002, right = 0x110003, up = 0x110004,
                          down = 0x110005, page_up = 0x110006, page_down = 0x110007, home = 0x110008, end = 0x110009,
                          begin = 0x11000a;
// F(n) is f1 + n - 1.
inline constexpr char32_t f1 = 0x110100;
} // namespace key

// One press. A key that types text is that text, with no shift: 'A', not shift and 'a'.
// With control, alt or super it is the unshifted key plus its modifiers: control and 'q'.
struct KeyEvent {
    char32_t code = 0;
    Modifiers modifiers = 0;

    bool operator==(const KeyEvent&) const = default;
};

enum class MouseButton : std::uint8_t {
    left,
    middle,
    right,
    none,
    wheel_up,
    wheel_down,
    wheel_left,
    wheel_right,
    back,
    forward,
};
enum class MouseAction : std::uint8_t { press, release, move };

struct MouseEvent {
    MouseAction action = MouseAction::press;
    MouseButton button = MouseButton::left;
    Modifiers modifiers = 0;
    Point position;

    bool operator==(const MouseEvent&) const = default;
};

struct PasteEvent {
    std::string text;

    bool operator==(const PasteEvent&) const = default;
};

struct FocusEvent {
    bool gained = false;

    bool operator==(const FocusEvent&) const = default;
};

using InputEvent = std::variant<KeyEvent, MouseEvent, PasteEvent, FocusEvent>;

inline constexpr std::size_t largest_paste = 16 << 20;

} // namespace muntin::vt
