#pragma once

#include "runtime/handlers/request.hpp"

namespace muntin::runtime {

// Works out whether an agent is behind the request, and throws if that may not make it. It stops accidents: a hostile
// program can hide its descent.
void check_access(Request& request);

} // namespace muntin::runtime
