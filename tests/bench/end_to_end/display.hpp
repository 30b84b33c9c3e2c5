#pragma once

#include "base/process.hpp"
#include "base/pty.hpp"
#include "base/stream.hpp"
#include "base/task.hpp"
#include "vt/terminal.hpp"

namespace muntin::bench {

// Stands in for the user's terminal: a PTY that is always drained, and that answers queries.
class Display {
public:
    Display(Launch launch, Size size) : Display(std::move(launch), size, open_pty(size)) {}

    // During a flood only the status query that ends it is looked for, so that draining costs next to nothing.
    void set_flooded(bool flooded) { m_flooded = flooded; }
    void type(std::string_view keys) { m_stream.write(keys); }
    void widen(int columns);
    std::size_t bytes_received() const { return m_bytes_received; }

    // Does `action`, and returns the time from its start until `glyph` is read from the PTY.
    Duration time_until_shown(const std::string& glyph, const Callback& action);

    std::string screen_text() const;

private:
    Display(Launch launch, Size size, Pty pty);

    void on_output(std::string_view bytes);
    // Allows for a split between the last read and this one.
    bool holds(std::string_view bytes, std::string_view wanted) const;

    vt::Terminal m_terminal;
    Stream m_stream;
    Process m_client;
    bool m_flooded = false;
    std::size_t m_bytes_received = 0;
    std::string m_tail;
    std::string m_awaited;
    std::optional<Deadline> m_shown_at;
    Condition m_shown;
};

} // namespace muntin::bench
