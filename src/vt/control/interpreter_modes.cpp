#include "vt/control/interpreter.hpp"

#include "base/format.hpp"

namespace muntin::vt {
namespace {

constexpr int insert_mode = 4;
constexpr int newline_mode = 20;
// The modes of ECMA-48 that are for terminals which edit a form locally and send it whole.
constexpr std::array block_terminal_modes{1, 5, 7, 10, 11, 13, 14, 15, 16, 17, 18, 19};

namespace dec {
constexpr int wide_columns = 3;
constexpr int origin = 6;
constexpr int autowrap = 7;
constexpr int column_margins = 69;
constexpr int alternate = 47;
constexpr int alternate_cleared_on_leaving = 1047;
constexpr int saved_cursor = 1048;
constexpr int alternate_with_cursor = 1049;
constexpr int synchronized = 2026;
constexpr int graphemes = 2027;
} // namespace dec

constexpr std::size_t deepest_kitty_stack = 16;
constexpr int kitty_flag_mask = 0x1f;

std::optional<MouseTracking> tracking_of(int mode) {
    switch (mode) {
    case 9: return MouseTracking::presses;
    case 1000: return MouseTracking::clicks;
    case 1002: return MouseTracking::drags;
    case 1003: return MouseTracking::motion;
    default: return std::nullopt;
    }
}

std::optional<MouseEncoding> encoding_of(int mode) {
    switch (mode) {
    case 1005: return MouseEncoding::utf8;
    case 1006: return MouseEncoding::sgr;
    case 1015: return MouseEncoding::urxvt;
    case 1016: return MouseEncoding::sgr_pixels;
    default: return std::nullopt;
    }
}

bool is_alternate_screen(int mode) {
    return mode == dec::alternate || mode == dec::alternate_cleared_on_leaving || mode == dec::alternate_with_cursor;
}

} // namespace

InputModes Interpreter::input_modes() const {
    InputModes modes = m_state.input;
    const auto& kitty_flags = m_state.kitty_flags[m_screen.on_alternate()];
    modes.kitty_flags = kitty_flags.empty() ? 0 : kitty_flags.back();
    modes.wheel_sends_arrows = m_state.alternate_scroll && m_screen.on_alternate();
    return modes;
}

// Where a private mode is kept, if it is kept as a flag.
bool* Interpreter::plain_flag(int mode) {
    switch (mode) {
    case 1: return &m_state.input.application_cursor;
    case dec::autowrap: return &m_screen.modes().autowrap;
    case 25: return &m_state.cursor_visible;
    case 40: return &m_state.column_switching;
    case 41: return &m_screen.modes().tab_wraps;
    case 45:
    case 1045: return &m_screen.modes().reverse_wrap;
    case 66: return &m_state.input.application_keypad;
    case dec::column_margins: return &m_state.column_margins;
    case 1004: return &m_state.input.focus_reports;
    case 1007: return &m_state.alternate_scroll;
    case 2004: return &m_state.input.bracketed_paste;
    case dec::synchronized: return &m_state.synchronizing;
    case 2031: return &m_state.theme_reports;
    default: return nullptr;
    }
}

std::optional<bool> Interpreter::private_mode(int mode) {
    if (const bool* flag = plain_flag(mode))
        return *flag;
    if (const auto tracking = tracking_of(mode))
        return m_state.input.mouse_tracking == *tracking;
    if (const auto encoding = encoding_of(mode))
        return m_state.input.mouse_encoding == *encoding;
    if (is_alternate_screen(mode))
        return m_screen.on_alternate();
    if (mode == dec::origin)
        return m_screen.origin_mode();
    return std::nullopt;
}

void Interpreter::set_private_mode(int mode, bool on) {
    if (mode == dec::synchronized)
        m_frame_ended = m_state.synchronizing && !on;
    else if (mode == dec::column_margins && !on)
        m_screen.clear_column_margins();
    else if (mode == dec::autowrap && !m_screen.modes().autowrap)
        m_screen.cancel_wrap();

    if (bool* flag = plain_flag(mode)) {
        *flag = on;
    } else if (const auto tracking = tracking_of(mode)) {
        m_state.input.mouse_tracking = on ? *tracking : MouseTracking::off;
    } else if (const auto encoding = encoding_of(mode)) {
        if (on || m_state.input.mouse_encoding == *encoding)
            m_state.input.mouse_encoding = on ? *encoding : MouseEncoding::bytes;
    } else if (is_alternate_screen(mode)) {
        switch_screen(mode, on);
    } else if (mode == dec::origin) {
        m_screen.set_origin_mode(on);
    } else if (mode == dec::saved_cursor) {
        on ? m_screen.save_cursor() : m_screen.restore_cursor();
    } else if (mode == dec::wide_columns && m_state.column_switching) {
        // The width is the viewer's to choose, but the rest of the switch happens.
        m_screen.clear_column_margins();
        m_screen.set_row_margins(0, m_screen.size().rows);
        m_screen.erase_in_screen(Extent::whole, Erasing::plain);
    }
}

void Interpreter::switch_screen(int mode, bool alternate) {
    if (mode == dec::alternate_with_cursor && alternate)
        m_screen.save_cursor();
    const bool clears = mode == dec::alternate_cleared_on_leaving && alternate != m_screen.on_alternate();
    if (clears && !alternate)
        m_screen.erase_in_screen(Extent::whole, Erasing::plain);
    m_screen.show_alternate(alternate);
    // As in tmux and libvterm; xterm would show what mode 1049 left there.
    if (clears && alternate)
        m_screen.erase_in_screen(Extent::whole, Erasing::plain);
    if (mode == dec::alternate_with_cursor)
        alternate ? m_screen.erase_in_screen(Extent::whole, Erasing::plain) : m_screen.restore_cursor();
}

void Interpreter::change_modes(const Sequence& sequence) {
    for (int index = 0; index < sequence.count; ++index) {
        const int mode = sequence[index];
        switch (sequence.name) {
        case function("?h"): set_private_mode(mode, true); break;
        case function("?l"): set_private_mode(mode, false); break;
        case function("?s"):
            if (const auto on = private_mode(mode))
                m_state.saved_modes[mode] = *on;
            break;
        case function("?r"):
            if (const auto saved = m_state.saved_modes.find(mode); saved != m_state.saved_modes.end())
                set_private_mode(mode, saved->second);
            break;
        default:
            if (mode == insert_mode || mode == newline_mode)
                (mode == insert_mode ? m_screen.modes().insert : m_state.input.newline) = sequence.name == 'h';
        }
    }
}

void Interpreter::report_mode(const Sequence& sequence) {
    enum Answer { unknown, set, unset, always_set, never_set };
    const int mode = sequence[0];
    const bool is_private = sequence.name == function("?$p");
    std::optional<bool> on;
    if (is_private)
        on = private_mode(mode);
    else if (mode == insert_mode || mode == newline_mode)
        on = mode == insert_mode ? m_screen.modes().insert : m_state.input.newline;
    int answer = is_private && mode == dec::graphemes ? always_set : unknown;
    if (!is_private && std::ranges::count(block_terminal_modes, mode) > 0)
        answer = never_set;
    if (on)
        answer = *on ? set : unset;
    m_outbox.reply(formatted("\033[{}{};{}$y", is_private ? "?" : "", mode, answer));
}

void Interpreter::change_keyboard(const Sequence& sequence) {
    auto& stack = m_state.kitty_flags[m_screen.on_alternate()];
    const std::uint8_t flags = sequence[0] & kitty_flag_mask;
    switch (sequence.name) {
    case function(">u"):
        if (stack.size() == deepest_kitty_stack)
            stack.erase(stack.begin());
        return stack.push_back(flags);
    case function("<u"):
        stack.erase(stack.end() - std::min<std::ptrdiff_t>(sequence.value_or(0, 1), std::ssize(stack)), stack.end());
        return;
    case function("=u"):
        if (stack.empty())
            stack.push_back(0);
        if (sequence[1] == 2)
            stack.back() |= flags;
        else
            stack.back() = sequence[1] == 3 ? stack.back() & ~flags : flags;
        return;
    default:
        // Resource 4 is modifyOtherKeys, and naming none resets them all.
        if (sequence[0] == 4 || (sequence[0] == 0 && sequence.count == 1))
            m_state.input.modify_other_keys = sequence.name == function(">m") ? std::min(sequence[1], 2) : 0;
    }
}

} // namespace muntin::vt
