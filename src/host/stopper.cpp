#include "host/stopper.hpp"

#include <csignal>

namespace muntin::host {

using namespace std::chrono_literals;

Stopper::Stopper(Program& program, std::function<void(vt::KeyEvent)> press, Step first)
    : m_program(program), m_press(std::move(press)), m_next(first), m_timer([this] { take_step(); }) {
    take_step();
}

void Stopper::take_step() {
    switch (m_next) {
    case Step::interrupt:
        m_press({'c', vt::modifier::control});
        m_next = Step::end_of_input;
        return m_timer.set(after(1s));
    case Step::end_of_input:
        m_press({'d', vt::modifier::control});
        m_next = Step::hang_up;
        return m_timer.set(after(1s));
    case Step::hang_up:
        m_program.signal(SIGHUP);
        m_program.signal(SIGCONT);
        m_next = Step::kill;
        return m_timer.set(after(protocol::hang_up_time));
    case Step::kill: return m_program.signal(SIGKILL);
    }
}

void Stopper::end_jobs(Callback on_done) {
    m_timer.cancel();
    m_jobs.emplace(m_program.pid(), std::move(on_done));
}

} // namespace muntin::host
