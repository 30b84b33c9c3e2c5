#pragma once

#include "protocol/session_info.hpp"

// What the user must hear of an operation that made muntin forget a session. Each is a phrase, and often empty.
namespace muntin::client {

// From the result of `remove`.
std::string kept_worktree(const json::value& result);
// From the result of `release`.
std::string unsent_prompts(const json::value& result);

} // namespace muntin::client
