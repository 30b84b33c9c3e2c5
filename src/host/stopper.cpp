#include "host/stopper.hpp"

#include "base/process_table.hpp"

#include <csignal>

namespace muntin::host {

using namespace std::chrono_literals;

namespace {

// The longest wait, since this is when programs save their work.
constexpr Duration hang_up_time = 3s;

// A daemon has a session of its own, and so is spared. False if there is no job that we may signal.
bool signal_jobs(pid_t session, int signal) {
    bool any = false;
    for (const auto& process : processes_in_session(session))
        any |= ::kill(process.pid, signal) == 0;
    return any;
}

} // namespace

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
        return m_timer.set(after(hang_up_time));
    case Step::kill: return m_program.signal(SIGKILL);
    }
}

void Stopper::end_jobs(Callback on_done) {
    m_on_done = std::move(on_done);
    m_timer.cancel();
    m_kill_jobs_at = after(hang_up_time);
    if (!signal_jobs(m_program.pid(), SIGHUP))
        return m_on_done();
    signal_jobs(m_program.pid(), SIGCONT);
    look_at_jobs();
}

// They are not our children, so nothing tells when they end.
void Stopper::look_at_jobs() {
    const auto now = Clock::now();
    // One that SIGKILL does not end is stuck in the kernel, and is not waited for.
    if (!signal_jobs(m_program.pid(), now < m_kill_jobs_at ? 0 : SIGKILL) || now > m_kill_jobs_at + 1s)
        return m_on_done();
    m_next_look.set(after(20ms));
}

} // namespace muntin::host
