#include "host/waker.hpp"

#include <csignal>

namespace muntin::host {
namespace {

using namespace std::chrono_literals;

// The system discards a SIGTSTP that no shell could undo, so nothing tells when the program has begun to wait.
constexpr Duration first_pause = 200ms;
constexpr Duration last_pause = 4s;

} // namespace

Waker::Waker(const Program& program) : m_program(program), m_timer([this] { look(); }) {}

void Waker::note_typed(const vt::InputEvent& event) {
    if (event == vt::InputEvent(vt::KeyEvent{'z', vt::modifier::control}))
        m_timer.set(after(m_pause = first_pause));
}

void Waker::look() {
    // It gives the terminal back before it waits. Any other group in the foreground is a job, and has its shell.
    if (m_program.reads_lines() && m_program.foreground_group() == m_program.pid())
        m_program.signal(SIGCONT);
    m_pause *= 2;
    if (m_pause <= last_pause)
        m_timer.set(after(m_pause));
}

} // namespace muntin::host
