#pragma once

#include "base/pty.hpp"
#include "base/stream.hpp"
#include "protocol/host_messages.hpp"

namespace muntin::host {

// A program on a pseudo-terminal of its own.
class Program {
public:
    struct Handlers {
        std::function<void(std::string_view)> on_output;
        // Comes after the last of its output.
        std::function<void(ExitStatus)> on_exit;
    };

    Program(const protocol::Prepare& plan, Size size, Handlers handlers);

    pid_t pid() const { return m_process.pid(); }
    pid_t foreground_group() const;
    // The terminal is as a shell would leave it, and not raw.
    bool reads_lines() const;
    bool has_unread_input() const;
    void resize(Size size) { set_terminal_size(m_terminal.descriptor(), size); }

    // False, with nothing written, if too much is already waiting for a program that does not read.
    bool write(std::string bytes);
    // For the answers to its queries, of which far fewer are kept for it.
    void answer(std::string bytes);
    // Delivers all output that is pending. False if the program is writing faster than that.
    bool catch_up() { return m_terminal.read_pending(); }

    // Sends the signal to the program's process group, and to whichever one it has put in the foreground.
    void signal(int signal) const;

private:
    Program(const protocol::Prepare& plan, Pty pty, Handlers handlers);

    // Held open so that the terminal outlasts a program that closes and reopens it.
    Descriptor m_slave;
    Stream m_terminal;
    Process m_process;
    // Since all input was last taken.
    std::size_t m_answered_bytes = 0;
};

} // namespace muntin::host
