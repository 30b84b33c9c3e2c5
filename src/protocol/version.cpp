#include "protocol/json_lines.hpp"

// Alone in its file, so that the tests can link a newer muntin by giving their own.
const int muntin::protocol::runtime_protocol_version = 2;
