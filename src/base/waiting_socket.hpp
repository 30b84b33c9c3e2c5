#pragma once

#include "base/descriptor.hpp"
#include "base/task.hpp"

#include <optional>
#include <string>

namespace muntin {

// A socket for tasks. Unlike a Stream it reads only when asked and keeps nothing unwritten, so a task that copies
// from one to another passes on the slower side's pace.
class WaitingSocket {
public:
    explicit WaitingSocket(Descriptor socket);

    // Waits for some bytes. Nothing once the other side has gone.
    std::optional<std::string> read();
    // Waits until all is written, or the other side has gone.
    void write(std::string_view bytes);

private:
    Descriptor m_socket;
    Condition m_readable;
    Condition m_writable;
    Readiness m_readiness;
};

} // namespace muntin
