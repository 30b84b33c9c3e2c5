#pragma once

#include "base/geometry.hpp"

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

private:
    VTermScreen* screen() const { return vterm_obtain_screen(m_terminal.get()); }

    Size m_size;
    std::unique_ptr<VTerm, void (*)(VTerm*)> m_terminal;
};

} // namespace muntin::test
