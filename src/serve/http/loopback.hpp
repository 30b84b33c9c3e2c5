#pragma once

#include "base/descriptor.hpp"

#include <string>

namespace muntin::serve::http {

struct LoopbackSocket {
    Descriptor socket;
    // With the port that the system chose, if 0 was asked for.
    std::string url;
};

// Takes "PORT" or "HOST:PORT", and throws for a host that is not this machine's own.
LoopbackSocket listen_on_loopback(std::string_view address);

// For a Host header. Any port will do, since a tunnel changes it.
bool names_loopback(std::string_view host_and_port);

} // namespace muntin::serve::http
