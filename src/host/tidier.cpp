#include "host/tidier.hpp"

#include "base/memory.hpp"

namespace muntin::host {
namespace {

constexpr Duration pause = std::chrono::milliseconds(250);
// About half a millisecond, which is how long a key can be kept waiting.
constexpr std::size_t bytes_at_a_time = 128 << 10;

} // namespace

Tidier::Tidier(vt::Terminal& terminal) : m_terminal(terminal), m_timer([this] { tidy(); }) {}

void Tidier::tidy_soon() {
    if (m_timer.pending())
        return;
    m_end_when_set = m_terminal.history_end();
    m_timer.set(after(pause));
}

void Tidier::tidy() {
    m_terminal.compress_history(bytes_at_a_time);
    if (!m_terminal.history_is_compressible())
        return_free_memory();
    else if (m_terminal.history_end() == m_end_when_set)
        m_timer.set(Clock::now());
    else
        tidy_soon();
}

} // namespace muntin::host
