#pragma once

#include "protocol/json.hpp"
#include "protocol/operation.hpp"

// What an operation's arguments and result may be, said in JSON Schema. The arguments are checked too.
namespace muntin::serve {

json::object schema_of(const protocol::Parameter& parameter);
json::object schema_of(const protocol::Operation& operation);
json::object schema_of(const protocol::Shape& shape);

// Throws a bad_usage Error unless they fit that schema. Null counts as absent.
void check_arguments(const protocol::Operation& operation, const json::value& arguments);

std::string_view muntin_version();

} // namespace muntin::serve
