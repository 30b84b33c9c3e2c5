#include "bench/end_to_end/display.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "bench/end_to_end/waiting.hpp"
#include "vt/line_text.hpp"

namespace muntin::bench {
namespace {

constexpr std::string_view status_query = "\x1b[5n";

Launch on_terminal(Launch launch, const Descriptor& terminal) {
    launch.input = launch.output = launch.errors = terminal.number();
    launch.takes_terminal = true;
    return launch;
}

} // namespace

Display::Display(Launch launch, Size size, Pty pty)
    : m_terminal(size, {.history_lines = 0}),
      m_stream(std::move(pty.master), {.on_data = [this](std::string_view bytes) { on_output(bytes); }}),
      m_client(on_terminal(std::move(launch), pty.slave)) {}

void Display::widen(int columns) {
    m_terminal.resize({m_terminal.size().columns + columns, m_terminal.size().rows});
    set_terminal_size(m_stream.descriptor(), m_terminal.size());
}

void Display::on_output(std::string_view bytes) {
    m_bytes_received += bytes.size();
    if (!m_awaited.empty() && holds(bytes, m_awaited)) {
        m_shown_at = Clock::now();
        m_awaited.clear();
        m_shown.notify();
    }
    if (!m_flooded) {
        m_terminal.feed(bytes);
        m_stream.write(m_terminal.take_replies());
    }
    m_tail += bytes.substr(bytes.size() - std::min(bytes.size(), status_query.size()));
    m_tail.erase(0, m_tail.size() - std::min(m_tail.size(), status_query.size()));
    if (m_flooded && m_tail == status_query)
        m_stream.write("\x1b[0n");
}

bool Display::holds(std::string_view bytes, std::string_view wanted) const {
    return contains(bytes, wanted) || contains(m_tail + std::string(bytes.substr(0, wanted.size())), wanted);
}

Duration Display::time_until_shown(const std::string& glyph, const Callback& action) {
    m_awaited = glyph;
    m_shown_at.reset();
    const auto start = Clock::now();
    action();
    if (!m_shown.wait_until([this] { return m_shown_at.has_value(); }, after(patience)))
        throw Error("the program's output never showed; the screen has " + quoted_text(screen_text()));
    return *m_shown_at - start;
}

std::string Display::screen_text() const {
    return std::string(trimmed(vt::to_text(m_terminal.image().rows, vt::Markup::plain, vt::Wrapping::join)));
}

} // namespace muntin::bench
