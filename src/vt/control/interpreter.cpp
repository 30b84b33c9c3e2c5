#include "vt/control/interpreter.hpp"

#include "vt/control/sgr_reader.hpp"

namespace muntin::vt {

void Interpreter::execute_other(char control) {
    switch (control) {
    case '\a': return m_outbox.notify(Notice::Kind::bell);
    case '\b': return m_screen.move_left(1);
    case '\t': return m_screen.tab_forward(1);
    case '\n':
    case '\v':
    case '\f': return line_feed();
    case 0x0e: return m_screen.charsets().shift(1);
    case 0x0f: return m_screen.charsets().shift(0);
    default: return;
    }
}

void Interpreter::line_feed() {
    m_screen.index();
    if (m_state.input.newline)
        m_screen.carriage_return();
}

void Interpreter::escape(std::uint32_t name) {
    switch (name) {
    case '6': return m_screen.index_sideways(-1);
    case '7': return m_screen.save_cursor();
    case '8': return m_screen.restore_cursor();
    case '9': return m_screen.index_sideways(1);
    case '=':
    case '>': m_state.input.application_keypad = name == '='; return;
    case 'D': return m_screen.index();
    case 'E': m_screen.index(); return m_screen.carriage_return();
    case 'H': return m_screen.set_tab_stop(true);
    case 'M': return m_screen.reverse_index();
    case 'N': return m_screen.charsets().shift_once(2);
    case 'O': return m_screen.charsets().shift_once(3);
    case 'V':
    case 'W': return m_screen.set_guarding(Guard::absolute, name == 'V');
    case 'Z': return answer({.name = 'c'});
    case 'c': return reset();
    case 'n': return m_screen.charsets().shift(2);
    case 'o': return m_screen.charsets().shift(3);
    case function("#8"): return m_screen.show_alignment_pattern();
    default:
        if (const auto slot = (name >> 8) - '('; slot < 4)
            m_screen.charsets().designate(static_cast<int>(slot), static_cast<char>(name));
    }
}

void Interpreter::sequence(const Sequence& sequence) {
    if (sequence.name == 'm')
        return apply_sgr(sequence, m_screen.edit_style());
    if (sequence.colons)
        return;
    const int count = sequence.value_or(0, 1);
    const auto move_to_column = [&](int column) { m_screen.move_to({column, m_screen.addressed_cursor().row}); };
    const auto move_to_row = [&](int row) { m_screen.move_to({m_screen.addressed_cursor().column, row}); };
    switch (sequence.name) {
    case '@': return m_screen.shift_characters(count);
    case 'A': return m_screen.move_up(count);
    case 'B': return m_screen.move_down(count);
    case 'C': return m_screen.move_right(count);
    case 'D': return m_screen.move_left(count);
    case 'E': m_screen.move_down(count); return m_screen.carriage_return();
    case 'F': m_screen.move_up(count); return m_screen.carriage_return();
    case 'G':
    case '`': return move_to_column(count - 1);
    case 'H':
    case 'f': return m_screen.move_to({sequence.value_or(1, 1) - 1, count - 1});
    case 'I': return m_screen.tab_forward(count);
    case 'J': return erase_in_screen(sequence[0], Erasing::plain);
    case 'K': return erase_in_row(sequence[0], Erasing::plain);
    case 'L': return m_screen.shift_rows(count);
    case 'M': return m_screen.shift_rows(-count);
    case 'P': return m_screen.shift_characters(-count);
    case 'S': return m_screen.scroll(-count);
    case 'X': return m_screen.erase_characters(count);
    case 'Z': return m_screen.tab_backward(count);
    case 'a': return move_to_column(m_screen.addressed_cursor().column + count);
    case 'b': return m_screen.repeat(count);
    case 'd': return move_to_row(count - 1);
    case 'e': return move_to_row(m_screen.addressed_cursor().row + count);
    case 'r': return m_screen.set_row_margins(count - 1, sequence.value_or(1, Sequence::largest_value));
    case 'u': return m_screen.restore_cursor();
    default: return rare_sequence(sequence);
    }
}

void Interpreter::rare_sequence(const Sequence& sequence) {
    const int count = sequence.value_or(0, 1);
    switch (sequence.name) {
    case 'T':
        // With more parameters it is xterm's highlight tracking.
        if (sequence.count == 1)
            m_screen.scroll(count);
        return;
    case 'g':
        if (sequence[0] == 0)
            m_screen.set_tab_stop(false);
        else if (sequence[0] == 3)
            m_screen.clear_tab_stops();
        return;
    case 's':
        if (m_state.column_margins)
            return m_screen.set_column_margins(count - 1, sequence.value_or(1, Sequence::largest_value));
        return m_screen.save_cursor();
    case function(" @"): return m_screen.scroll_sideways(-count);
    case function(" A"): return m_screen.scroll_sideways(count);
    case function("'}"): return m_screen.shift_columns(count);
    case function("'~"): return m_screen.shift_columns(-count);
    case function("?J"): return erase_in_screen(sequence[0], Erasing::selective);
    case function("?K"): return erase_in_row(sequence[0], Erasing::selective);
    case function("\"q"): return m_screen.set_guarding(Guard::selective, sequence[0] == 1);
    case function(" q"):
        if (sequence[0] <= static_cast<int>(CursorShape::bar))
            m_state.cursor_shape = static_cast<CursorShape>(sequence[0]);
        return;
    case function("!p"):
    case function("\"p"): return reset_softly();
    case function("*x"): m_state.rectangular_restyling = sequence[0] == 2; return;
    case function("*y"): return report_checksum(sequence);
    case function("$r"):
    case function("$t"):
    case function("$v"):
    case function("$x"):
    case function("$z"):
    case function("${"): return edit_area(sequence);
    case 'h':
    case 'l':
    case function("?h"):
    case function("?l"):
    case function("?r"):
    case function("?s"): return change_modes(sequence);
    case function("$p"):
    case function("?$p"): return report_mode(sequence);
    case function(">m"):
    case function(">n"):
    case function(">u"):
    case function("<u"):
    case function("=u"): return change_keyboard(sequence);
    default: return answer(sequence);
    }
}

void Interpreter::erase_in_screen(int extent, Erasing erasing) {
    if (extent <= static_cast<int>(Extent::whole)) {
        m_screen.erase_in_screen(static_cast<Extent>(extent), erasing);
    } else if (extent == 3) {
        m_screen.history().clear();
        ++m_history_erasures;
    }
}

void Interpreter::erase_in_row(int extent, Erasing erasing) {
    if (extent <= static_cast<int>(Extent::whole))
        m_screen.erase_in_row(static_cast<Extent>(extent), erasing);
}

void Interpreter::reset() {
    m_screen.reset();
    m_colors.reset();
    m_state = {};
}

void Interpreter::reset_softly() {
    m_screen.reset_softly();
    m_state.cursor_visible = true;
    m_state.cursor_shape = CursorShape::standard;
    m_state.column_margins = false;
    m_state.input.application_cursor = false;
    m_state.input.application_keypad = false;
    m_state.input.modify_other_keys = 0;
}

} // namespace muntin::vt
