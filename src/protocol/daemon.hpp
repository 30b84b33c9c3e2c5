#pragma once

#include "base/socket.hpp"
#include "protocol/home.hpp"

namespace muntin::protocol {

// Starts this executable in the background, to serve at `socket`, and returns a connection to it.
// The socket is made here and handed over as standard input, so there is no start-up to wait for.
Descriptor start_daemon(const Home& home, const std::vector<std::string>& arguments, const Path& socket,
                        const Environment& environment, int log = -1);

// The same for the runtime, with its log. The caller holds the start lock.
Descriptor start_runtime(const Home& home, const Environment& environment);

// Each is empty if that daemon is not running. One whose socket has been deleted is first asked to make another.
Descriptor connect_to_runtime(const Home& home);
Descriptor connect_to_host(const Home& home, const HostId& id);

// In the daemon: listens at its socket, and makes that again when it is asked to.
class DaemonListener {
public:
    DaemonListener(Descriptor socket, const Home& home, Path path,
                   const std::function<void(Descriptor)>& on_connection);

private:
    std::optional<Listener> m_listener;
    SignalWatch m_asked;
};

// In the daemon: takes over that socket, and makes a write past a file-size limit fail rather than kill.
Descriptor inherited_listener();

} // namespace muntin::protocol
