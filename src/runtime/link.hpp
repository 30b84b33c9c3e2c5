#pragma once

#include "protocol/host_messages.hpp"

namespace muntin::runtime {

// The runtime's way to a session's terminal, whether that is a host of ours or somebody's pane.
// Calls wait, and throw if the terminal cannot be reached.
class Link {
public:
    virtual ~Link() = default;

    // A process on that terminal: for a host, the program.
    virtual std::optional<pid_t> pid() const = 0;
    virtual std::optional<Size> size() const = 0;

    virtual protocol::Contents read(bool history) = 0;
    virtual protocol::Typed type(protocol::Type input) = 0;
};

} // namespace muntin::runtime
