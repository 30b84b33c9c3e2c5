#pragma once

#include "protocol/operations/viewing.hpp"
#include "runtime/handlers/request.hpp"

namespace muntin::runtime {

// Has the remote that the arguments name carry out the request. Nothing if it is for our own handler.
std::optional<json::value> forward(const Request& request, const json::object& arguments);

// A remote session is shown in a pane of ours, so only its description comes from there. Nothing for a local one.
std::optional<op::Location> locate_on_remote(const Request& request, const op::Locate& given);

} // namespace muntin::runtime
