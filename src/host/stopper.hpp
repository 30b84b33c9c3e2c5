#pragma once

#include "host/program.hpp"
#include "protocol/left_jobs.hpp"

namespace muntin::host {

// Ends a program by steps, each taken only if the last did not work.
class Stopper {
public:
    enum class Step { interrupt, end_of_input, hang_up, kill };

    Stopper(Program& program, std::function<void(vt::KeyEvent)> press, Step first);

    // For when the program has ended: ends the jobs that it left in its terminal's session, and then calls back.
    void end_jobs(Callback on_done);

private:
    void take_step();

    Program& m_program;
    std::function<void(vt::KeyEvent)> m_press;
    Step m_next;
    Timer m_timer;
    std::optional<protocol::JobEnder> m_jobs;
};

} // namespace muntin::host
