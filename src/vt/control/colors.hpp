#pragma once

#include "vt/palette.hpp"

#include <map>
#include <span>

namespace muntin::vt {

// What a program is told about the terminal's colours: those it has set itself, or else the viewer's.
// Setting one changes only the answers, since the user's terminal is shared with other sessions.
class Colors {
public:
    void set_by_viewer(std::span<const PaletteEntry> entries);
    Rgb of_viewer(PaletteSlot slot) const;
    bool dark() const;

    // Carries out OSC 4, 10 to 12, 104 or 110 to 112, and returns the answers.
    std::string command(int number, std::string_view arguments, std::string_view terminator);
    void reset() { m_program.clear(); }

private:
    void reset_indexed(std::string_view indexes);

    std::map<PaletteSlot, Rgb> m_viewer;
    std::map<PaletteSlot, Rgb> m_program;
};

} // namespace muntin::vt
