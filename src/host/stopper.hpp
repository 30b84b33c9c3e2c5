#pragma once

#include "host/program.hpp"

namespace muntin::host {

// Ends a program by steps, each taken only if the last did not work.
class Stopper {
public:
    enum class Step { interrupt, end_of_input, hang_up, kill };

    Stopper(Program& program, std::function<void(vt::KeyEvent)> press, Step first);

private:
    void take_step();

    Program& m_program;
    std::function<void(vt::KeyEvent)> m_press;
    Step m_next;
    Timer m_timer;
};

} // namespace muntin::host
