#pragma once

#include "vt/events.hpp"

#include <array>

// How terminals spell keys and buttons: what the decoder and the encoder must agree on.
namespace muntin::vt {

struct KeySpelling {
    char32_t code = 0;
    // Ends "CSI A" or "SS3 A"; 0 if the key has no such form.
    char letter = 0;
    // Stands in "CSI 2 ~"; 0 if the key has no such form.
    int number = 0;
};

// Of two entries for a key, the first is xterm's.
inline constexpr auto key_spellings = std::to_array<KeySpelling>({
    {key::up, 'A'},        {key::down, 'B'},         {key::right, 'C'},      {key::left, 'D'},
    {key::home, 'H', 1},   {key::end, 'F', 4},       {key::home, 0, 7},      {key::end, 0, 8},
    {key::insert, 0, 2},   {key::del, 0, 3},         {key::page_up, 0, 5},   {key::page_down, 0, 6},
    {key::f1, 'P', 11},    {key::f1 + 1, 'Q', 12},   {key::f1 + 2, 'R', 13}, {key::f1 + 3, 'S', 14},
    {key::f1 + 4, 0, 15},  {key::f1 + 5, 0, 17},     {key::f1 + 6, 0, 18},   {key::f1 + 7, 0, 19},
    {key::f1 + 8, 0, 20},  {key::f1 + 9, 0, 21},     {key::f1 + 10, 0, 23},  {key::f1 + 11, 0, 24},
    {key::f1 + 12, 0, 25}, {key::f1 + 13, 0, 26},    {key::f1 + 14, 0, 28},  {key::f1 + 15, 0, 29},
    {key::f1 + 16, 0, 31}, {key::f1 + 17, 0, 32},    {key::f1 + 18, 0, 33},  {key::f1 + 19, 0, 34},
    {key::begin, 'E'},     {key::begin, 'G', 57427},
});

inline constexpr char32_t key_f13 = key::f1 + 12, key_f35 = key::f1 + 34;

// The kitty protocol numbers its own keys in Unicode's private use area.
inline constexpr char32_t kitty_first_key = 57344, kitty_f13 = 57376, kitty_keypad = 57399, kitty_last_key = 63743;

// The bits of a mouse report's first number. Its modifiers are ours, two places up.
namespace mouse_bits {
inline constexpr int modifiers = 4 | 8 | 16, motion = 32;
// In the order of MouseButton.
inline constexpr std::array buttons{0, 1, 2, 3, 64, 65, 66, 67, 128, 129};
} // namespace mouse_bits

inline constexpr std::string_view paste_opening = "\x1b[200~", paste_closing = "\x1b[201~";

constexpr bool types_text(char32_t code) {
    return code >= key::space && code != key::backspace && code < key::insert;
}

// What the key types with shift held. Terminals do not tell us the layout, so symbols are those of a US keyboard.
char32_t shifted(char32_t code);
char32_t lower_case(char32_t code);

void append_key_text(char32_t code, std::string& bytes);

// The one form that KeyEvent prescribes, from a character in either case and what was held with it.
KeyEvent canonical_key(char32_t code, Modifiers modifiers);

// The press that a terminal without any keyboard protocol sends as this character.
KeyEvent key_for_character(char32_t character);

} // namespace muntin::vt
