#pragma once

#include "runtime/handlers/request.hpp"

namespace muntin::runtime {

// Works out whether an agent is behind the request, and throws if that may not make it. It stops accidents: a hostile
// program can hide its descent.
void check_access(Request& request);

// Throws, and puts that on record, if an agent is behind the request.
void require_operator(const Request& request, std::string_view action);

// Whoever prompts an agent borrows its access. Throws if that is more than the caller has.
void check_may_prompt(const Request& request, const Session& session);

// Puts it on record that the caller's access was not enough.
void note_refusal(const Request& request, std::string_view action, const std::string& reason);

} // namespace muntin::runtime
