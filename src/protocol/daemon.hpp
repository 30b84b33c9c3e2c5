#pragma once

#include "protocol/home.hpp"

namespace muntin::protocol {

// Starts this executable in the background, to serve at `socket`, and returns a connection to it.
// The socket is made here and handed over as standard input, so there is no start-up to wait for.
Descriptor start_daemon(const Home& home, const std::vector<std::string>& arguments, const Path& socket,
                        const Environment& environment, int log = -1);

// In the daemon: takes over that socket.
Descriptor inherited_listener();

} // namespace muntin::protocol
