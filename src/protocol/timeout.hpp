#pragma once

#include "base/error.hpp"
#include "protocol/json.hpp"

namespace muntin::protocol {

// The "timeout" argument, in seconds.
inline std::optional<double> timeout_in(const Fields& arguments) {
    const auto seconds = arguments.number("timeout");
    if (seconds && !(*seconds >= 0))
        throw Error(ExitCode::bad_usage, "a timeout is a number of seconds, 0 or more");
    return seconds;
}

} // namespace muntin::protocol
