#include "protocol/json_lines.hpp"

// Linked in place of protocol/version.cpp.
const int muntin::protocol::runtime_protocol_version = 1000;
