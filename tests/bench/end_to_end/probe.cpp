#include "bench/end_to_end/probe.hpp"

#include "base/error.hpp"
#include "bench/end_to_end/waiting.hpp"

namespace muntin::bench {

Probe::Probe(Descriptor connection)
    : m_stream(std::move(connection), {.on_data =
                                           [this](std::string_view bytes) {
                                               m_received += bytes;
                                               m_progress.notify();
                                           },
                                       .on_end =
                                           [this] {
                                               m_ended = true;
                                               m_progress.notify();
                                           }}) {}

std::string Probe::next_line() {
    m_progress.wait_until([this] { return m_ended || m_received.ends_with('\n'); }, after(patience));
    if (!m_received.ends_with('\n'))
        throw Error(m_ended ? "a session's program has ended" : "a session's program does not answer");
    m_received.pop_back();
    return std::exchange(m_received, {});
}

std::string Probe::ask(const std::string& request) {
    m_stream.write(request + '\n');
    return next_line();
}

} // namespace muntin::bench
