#pragma once

#include "protocol/operations/sessions.hpp"

// What the user must hear of an operation that ends, forgets or resumes a session. Each is a phrase, and often empty.
namespace muntin::client {

std::string kept_worktree(const op::Removed& removed);
// For a session that has been released or removed.
std::string unsent_prompts(const protocol::SessionInfo& session);
// For a session that has been stopped or resumed.
std::string kept_prompts(const protocol::SessionInfo& session);

} // namespace muntin::client
