#pragma once

#include "protocol/session_info.hpp"

// What the user must hear of an operation that ends, forgets or resumes a session. Each is a phrase, and often empty.
namespace muntin::client {

// From the result of `remove`.
std::string kept_worktree(const json::value& result);
// From the result of `release` or `remove`.
std::string unsent_prompts(const json::value& result);
// For a session that has been stopped or resumed.
std::string kept_prompts(const protocol::SessionInfo& session);

} // namespace muntin::client
