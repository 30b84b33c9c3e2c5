#include "vt/input_encoder.hpp"

#include "base/ascii.hpp"
#include "base/format.hpp"
#include "vt/key_spellings.hpp"
#include "vt/unicode/utf8.hpp"

#include <algorithm>
#include <optional>

namespace muntin::vt {
namespace {

namespace kitty {
constexpr int disambiguate = 1, alternate_keys = 4, all_keys = 8, associated_text = 16;
} // namespace kitty

constexpr int arrows_per_wheel_step = 3;

// CSI, then the number and the modifiers where they are not the defaults.
void append_csi_key(unsigned number, Modifiers modifiers, char final, std::string& bytes) {
    bytes += "\x1b[";
    if (number != 1 || modifiers)
        bytes += std::to_string(number);
    if (modifiers)
        bytes += ';' + std::to_string(modifiers + 1);
    bytes += final;
}

void encode_function_key(KeyEvent key, const InputModes& modes, bool kitty, std::string& bytes) {
    if (kitty && key.code >= key_f13 && key.code <= key_f35)
        return append_csi_key(kitty_f13 + key.code - key_f13, key.modifiers, 'u', bytes);
    const auto* spelling = std::ranges::find(key_spellings, key.code, &KeySpelling::code);
    if (spelling == key_spellings.end())
        return;
    // The kitty protocol avoids "CSI R", which is also a cursor report.
    if (!spelling->letter || (kitty && spelling->letter == 'R'))
        append_csi_key(spelling->number, key.modifiers, '~', bytes);
    else if (!kitty && !key.modifiers && (modes.application_cursor || key.code >= key::f1))
        bytes.append("\x1bO").push_back(spelling->letter);
    else
        append_csi_key(1, key.modifiers, spelling->letter, bytes);
}

char32_t character_of(KeyEvent key) {
    return key.modifiers & modifier::shift ? shifted(key.code) : key.code;
}

std::optional<char32_t> control_character(char32_t character) {
    if ((character >= '@' && character <= '~') || character == key::space)
        return character & 0x1f;
    if (character >= '3' && character <= '7')
        return character - '3' + key::escape;
    switch (character) {
    case '2': return 0;
    case '/': return 0x1f;
    case '8':
    case '?': return key::backspace;
    case key::backspace: return '\b';
    default: return std::nullopt;
    }
}

void encode_legacy_key(KeyEvent key, const InputModes& modes, std::string& bytes) {
    if (key.modifiers & modifier::alt)
        bytes += '\x1b';
    const char32_t character = character_of(key);
    if (key.code == key::tab && (key.modifiers & modifier::shift))
        bytes += "\x1b[Z";
    else if (key.code == key::enter && modes.newline)
        bytes += "\r\n";
    else if (key.modifiers & modifier::control)
        append_key_text(control_character(character).value_or(character), bytes);
    else
        append_key_text(character, bytes);
}

// Level 1 is for the presses that have no byte of their own; level 2 is for all.
bool is_other_key(KeyEvent key, int level) {
    if (level == 0 || key.modifiers == 0 || key == KeyEvent{key::tab, modifier::shift})
        return false;
    if (level > 1 || (key.modifiers & modifier::super))
        return true;
    if (key.code == key::enter || key.code == key::tab)
        return key.modifiers != modifier::alt;
    return (key.modifiers & modifier::control) && !control_character(character_of(key));
}

bool needs_kitty_form(KeyEvent key, int flags) {
    // Text from the private use area would be read as one of the protocol's own keys.
    if (key.code >= kitty_first_key && key.code <= kitty_last_key)
        return false;
    return key.modifiers || key.code == key::escape || (flags & kitty::all_keys);
}

void encode_kitty_key(KeyEvent key, int flags, std::string& bytes) {
    const char32_t character = character_of(key);
    const bool is_text = types_text(key.code) && !key.modifiers;
    if (lower_case(key.code) != key.code)
        key = {lower_case(key.code), static_cast<Modifiers>(key.modifiers | modifier::shift)};
    const bool with_text = is_text && (flags & kitty::associated_text);
    bytes += "\x1b[" + std::to_string(key.code);
    if ((flags & kitty::alternate_keys) && character != key.code)
        bytes += ':' + std::to_string(character);
    if (key.modifiers || with_text)
        bytes += ';' + (key.modifiers ? std::to_string(key.modifiers + 1) : "");
    if (with_text)
        bytes += ';' + std::to_string(character);
    bytes += 'u';
}

void encode(KeyEvent key, const InputModes& modes, std::string& bytes) {
    const bool kitty = modes.kitty_flags & (kitty::disambiguate | kitty::all_keys);
    if (key.code >= key::insert)
        encode_function_key(key, modes, kitty, bytes);
    else if (kitty && needs_kitty_form(key, modes.kitty_flags))
        encode_kitty_key(key, modes.kitty_flags, bytes);
    else if (is_other_key(key, modes.modify_other_keys))
        bytes += formatted("\x1b[27;{};{}~", key.modifiers + 1, static_cast<unsigned>(character_of(key)));
    else
        encode_legacy_key(key, modes, bytes);
}

bool is_tracked(const MouseEvent& event, MouseTracking tracking) {
    const bool wheel = event.button >= MouseButton::wheel_up && event.button <= MouseButton::wheel_right;
    switch (event.action) {
    case MouseAction::press:
        return tracking >= (event.button < MouseButton::none ? MouseTracking::presses : MouseTracking::clicks);
    case MouseAction::release: return tracking >= MouseTracking::clicks && !wheel;
    default: return tracking >= (event.button == MouseButton::none ? MouseTracking::motion : MouseTracking::drags);
    }
}

void encode_mouse_report(const MouseEvent& event, const InputModes& modes, std::string& bytes) {
    const MouseEncoding encoding = modes.mouse_encoding;
    const bool release = event.action == MouseAction::release;
    const bool sgr = encoding == MouseEncoding::sgr || encoding == MouseEncoding::sgr_pixels;
    int code = mouse_bits::buttons[static_cast<int>(release && !sgr ? MouseButton::none : event.button)];
    if (event.action == MouseAction::move)
        code |= mouse_bits::motion;
    if (modes.mouse_tracking != MouseTracking::presses)
        code |= (event.modifiers << 2) & mouse_bits::modifiers;
    // A drag may leave the pane.
    int column = std::clamp(event.position.column, 0, largest_screen.columns) + 1;
    int row = std::clamp(event.position.row, 0, largest_screen.rows) + 1;
    if (encoding == MouseEncoding::sgr_pixels) {
        column = column * cell_pixel_width - cell_pixel_width / 2;
        row = row * cell_pixel_height - cell_pixel_height / 2;
    }
    constexpr int last_in_a_byte = 255 - 32;
    if (sgr) {
        bytes += formatted("\x1b[<{};{};{}{}", code, column, row, release ? 'm' : 'M');
    } else if (encoding == MouseEncoding::urxvt) {
        bytes += formatted("\x1b[{};{};{}M", code + 32, column, row);
    } else if (encoding == MouseEncoding::utf8) {
        bytes += "\x1b[M";
        for (const int value : {code, column, row})
            append_key_text(value + 32, bytes);
    } else if (release || std::max(column, row) <= last_in_a_byte) {
        // A click in the wrong place would do harm, but so would a button that is never let go.
        bytes += "\x1b[M";
        for (const int value : {code, column, row})
            bytes += static_cast<char>(std::min(value, last_in_a_byte) + 32);
    }
}

void encode(const MouseEvent& event, const InputModes& modes, std::string& bytes) {
    if (event.button > MouseButton::forward)
        return;
    if (is_tracked(event, modes.mouse_tracking))
        return encode_mouse_report(event, modes, bytes);
    const bool up = event.button == MouseButton::wheel_up;
    if (modes.wheel_sends_arrows && event.action == MouseAction::press &&
        (up || event.button == MouseButton::wheel_down))
        for (int step = 0; step < arrows_per_wheel_step; ++step)
            encode(KeyEvent{up ? key::up : key::down}, modes, bytes);
}

void encode(const PasteEvent& paste, const InputModes& modes, std::string& bytes) {
    bytes.reserve(bytes.size() + paste_opening.size() + paste.text.size() + paste_closing.size());
    if (modes.bracketed_paste)
        bytes += paste_opening;
    char32_t previous = 0;
    for (std::string_view rest = paste.text; !rest.empty();) {
        if (const auto plain = printable_ascii_prefix(rest); !plain.empty()) {
            bytes += plain;
            previous = static_cast<unsigned char>(plain.back());
            rest.remove_prefix(plain.size());
            continue;
        }
        const Decoded decoded = decode_utf8(rest);
        const char32_t character = decoded.code_point;
        rest.remove_prefix(decoded.bytes);
        if (character == '\n' && !modes.bracketed_paste)
            bytes += previous == '\r' ? "" : "\r";
        else if (!is_control(character) || character == '\t' || character == '\n' || character == '\r')
            append_key_text(character, bytes);
        previous = character;
    }
    if (modes.bracketed_paste)
        bytes += paste_closing;
}

void encode(FocusEvent focus, const InputModes& modes, std::string& bytes) {
    if (modes.focus_reports)
        bytes += focus.gained ? "\x1b[I" : "\x1b[O";
}

} // namespace

void encode_input(const InputEvent& event, const InputModes& modes, std::string& bytes) {
    std::visit([&](const auto& alternative) { encode(alternative, modes, bytes); }, event);
}

} // namespace muntin::vt
