#pragma once

#include "protocol/json.hpp"
#include "protocol/operation.hpp"

namespace muntin::serve::http {

// Reads what follows a URL's "?" by the types of the operation's parameters. A list is its key repeated, and a flag
// needs no value. Every mistake is a bad_usage Error.
json::object arguments_in_query(const protocol::Operation& operation, std::string_view query);

} // namespace muntin::serve::http
