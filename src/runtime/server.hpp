#pragma once

#include "protocol/home.hpp"

namespace muntin::runtime {

// Serves the operations at `listener` until asked to stop, or until there is no client and nothing to watch.
void serve(Descriptor listener, const protocol::Home& home);

} // namespace muntin::runtime
