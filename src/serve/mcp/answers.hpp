#pragma once

#include "serve/service.hpp"

// What is said in the Model Context Protocol: both the revision with no handshake, and those that have one.
namespace muntin::serve::mcp {

// A JSON-RPC error.
class Fault : public std::runtime_error {
public:
    enum class Code {
        parse_error = -32700,
        invalid_request = -32600,
        method_not_found = -32601,
        invalid_params = -32602,
        unsupported_version = -32022,
    };

    Fault(Code code, const std::string& message, json::value data = nullptr)
        : std::runtime_error(message), m_code(code), m_data(std::move(data)) {}

    json::object to_json() const;

private:
    Code m_code;
    json::value m_data;
};

// Throws a Fault for a revision that we do not speak. Otherwise returns what each result has under that revision.
json::object envelope_for(const protocol::Fields& parameters);

// The result of any method but "tools/call".
json::object describe(const Service& service, std::string_view method, const protocol::Fields& parameters);

const Offer& tool_named(const Service& service, std::string_view name);

// Waits for the operation. Its failure is a result too, so that the model reads it.
json::object call_tool(const Service& service, const Offer& tool, json::value arguments);

} // namespace muntin::serve::mcp
