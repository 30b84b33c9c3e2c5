#pragma once

#include "protocol/json.hpp"

// A JSON value of two bytes takes fifty or more once it is parsed, so a limit on a message's length does not bound the
// memory that it takes. This does.
namespace muntin::protocol {

// The longest lists in a request are the words of a command line.
inline constexpr std::size_t most_request_values = 100'000;

// Throws if the text has more than `most` items and members, at all depths together. Nothing is allocated.
void limit_values(std::string_view text, std::size_t most);

// For JSON from another program.
inline json::value parse_limited(std::string_view text, std::size_t most = most_request_values) {
    limit_values(text, most);
    return parse_json(text);
}

} // namespace muntin::protocol
