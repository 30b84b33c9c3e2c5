#pragma once

#include "serve/service.hpp"

namespace muntin::serve::http {

// The stream at /v1/events, which is no operation but takes its arguments like one.
const protocol::Operation& events_route();

// An OpenAPI 3.1 description of what the service allows.
json::value openapi_for(const Service& service, const std::string& url);

} // namespace muntin::serve::http
