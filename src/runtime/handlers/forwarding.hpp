#pragma once

#include "runtime/handlers/request.hpp"

namespace muntin::runtime {

// Has a remote carry out any operation whose "target" or "session" is on it. Nothing for one that is about this
// machine.
std::optional<json::value> forward(const Request& request);

} // namespace muntin::runtime
