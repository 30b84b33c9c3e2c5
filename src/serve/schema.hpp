#pragma once

#include "protocol/json.hpp"
#include "protocol/operations.hpp"

// What an operation's arguments may be, said in JSON Schema and checked.
namespace muntin::serve {

json::object schema_of(const protocol::Parameter& parameter);
json::object schema_of(const protocol::Operation& operation);

// Throws a bad_usage Error unless they fit that schema. Null counts as absent.
void check_arguments(const protocol::Operation& operation, const json::value& arguments);

std::string_view muntin_version();

} // namespace muntin::serve
