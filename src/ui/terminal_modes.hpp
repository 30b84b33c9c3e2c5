#pragma once

#include "vt/modes.hpp"

#include <termios.h>

#include <string>

namespace muntin::ui {

// Holds the user's terminal in raw mode, and gives it back as it was on every way out, signals and crashes included.
// There is one at a time.
class TerminalModes {
public:
    // `bytes` gets what must be written to the terminal.
    explicit TerminalModes(std::string& bytes);
    TerminalModes(const TerminalModes&) = delete;
    TerminalModes& operator=(const TerminalModes&) = delete;
    // Writes to the terminal itself, so all other output must have gone first.
    ~TerminalModes();

    // Makes the terminal raw again.
    void reassert();

    // Returns true if the screen has changed.
    bool use_alternate_screen(bool alternate, std::string& bytes);
    void track_mouse(vt::MouseTracking tracking, std::string& bytes);
    void set_title(const std::string& title, std::string& bytes);
    // Gives the terminal its own title back.
    void restore_title(std::string& bytes);

private:
    termios m_raw{};
    vt::MouseTracking m_mouse = vt::MouseTracking::off;
    std::string m_title;
};

} // namespace muntin::ui
