#pragma once

#include "protocol/home.hpp"

namespace muntin::protocol {

// Starts this executable in the background, to serve at `socket`, and returns a connection to it.
// The socket is made here and handed over as standard input, so there is no start-up to wait for.
Descriptor start_daemon(const Home& home, const std::vector<std::string>& arguments, const Path& socket,
                        const Environment& environment, int log = -1);

// The same for the runtime, with its log. The caller holds the start lock.
Descriptor start_runtime(const Home& home, const Environment& environment);

// In the daemon: takes over that socket, and makes a write past a file-size limit fail rather than kill.
Descriptor inherited_listener();

} // namespace muntin::protocol
