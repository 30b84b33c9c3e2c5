#pragma once

#include "serve/service.hpp"

namespace muntin::serve {

// Serves the Model Context Protocol on standard input and output, until the input ends.
void serve_mcp(const Service& service);

} // namespace muntin::serve
