#pragma once

#include "protocol/home.hpp"

namespace muntin::protocol {

// The environment entry by which a wrapped session's processes are found again inside their container.
inline std::string run_marker(const HostId& id) {
    return "MUNTIN_RUN=" + id.text;
}

} // namespace muntin::protocol
