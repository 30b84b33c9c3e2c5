#pragma once

#include "base/geometry.hpp"
#include "vt/key_spellings.hpp"
#include "vt/line_text.hpp"

#include <vterm.h>

#include <memory>

namespace muntin::test {

// libvterm at its fastest: with damage merged, and keeping no history.
class Libvterm {
public:
    explicit Libvterm(Size size) : m_size(size), m_terminal(vterm_new(size.rows, size.columns), vterm_free) {
        vterm_set_utf8(m_terminal.get(), 1);
        vterm_screen_enable_altscreen(screen(), 1);
        vterm_screen_set_damage_merge(screen(), VTERM_DAMAGE_SCROLL);
        vterm_screen_reset(screen(), 1);
    }

    void feed(std::string_view output) { vterm_input_write(m_terminal.get(), output.data(), output.size()); }

    // Each row ends with LF and has no trailing blanks.
    std::string text() const {
        std::string text;
        for (int row = 0; row < m_size.rows; ++row) {
            std::string line(m_size.columns * VTERM_MAX_CHARS_PER_CELL * 4, ' ');
            line.resize(vterm_screen_get_text(screen(), line.data(), line.size(), {row, row + 1, 0, m_size.columns}));
            text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
        }
        return text;
    }

    Point cursor() const {
        VTermPos position{};
        vterm_state_get_cursorpos(vterm_obtain_state(m_terminal.get()), &position);
        return {position.col, position.row};
    }

    // It leaves one half of a wide character behind when the other is overwritten, which no text can stand for.
    bool has_half_a_character() const {
        for (int row = 0; row < m_size.rows; ++row) {
            for (int column = 0; column < m_size.columns;) {
                const VTermScreenCell cell = cell_at({column, row});
                if (cell.chars[0] == UINT32_MAX)
                    return true;
                std::string character;
                vt::append_key_text(cell.chars[0] ? cell.chars[0] : ' ', character);
                if (vt::columns_of(character) != cell.width)
                    return true;
                column += cell.width;
            }
        }
        return false;
    }

    vt::Style style_at(Point at) const {
        const VTermScreenCell cell = cell_at(at);
        vt::Style style{color_of(cell.fg), color_of(cell.bg)};
        style.underline = static_cast<vt::Underline>(cell.attrs.underline);
        style.set(vt::Attribute::bold, cell.attrs.bold);
        style.set(vt::Attribute::italic, cell.attrs.italic);
        style.set(vt::Attribute::blink, cell.attrs.blink);
        style.set(vt::Attribute::inverse, cell.attrs.reverse);
        style.set(vt::Attribute::strike, cell.attrs.strike);
        return style;
    }

private:
    static vt::Color color_of(const VTermColor& color) {
        if (color.type & VTERM_COLOR_DEFAULT_MASK)
            return {};
        return VTERM_COLOR_IS_INDEXED(&color) ? vt::Color::indexed(color.indexed.idx)
                                              : vt::Color::rgb({color.rgb.red, color.rgb.green, color.rgb.blue});
    }

    VTermScreenCell cell_at(Point at) const {
        VTermScreenCell cell{};
        vterm_screen_get_cell(screen(), {at.row, at.column}, &cell);
        return cell;
    }

    VTermScreen* screen() const { return vterm_obtain_screen(m_terminal.get()); }

    Size m_size;
    std::unique_ptr<VTerm, void (*)(VTerm*)> m_terminal;
};

} // namespace muntin::test
