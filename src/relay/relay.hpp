#pragma once

#include "client/context.hpp"

namespace muntin::relay {

// Serves another machine's runtime on standard input and output, until its link ends. See protocol/remote_link.hpp.
void run(const client::GlobalOptions& options);

} // namespace muntin::relay
