#pragma once

#include "agents/agent.hpp"
#include "agents/reading.hpp"
#include "protocol/session_info.hpp"

// What the agents' rules make of a screen, as clients are told it.
namespace muntin::protocol {

State state_of(const agents::Reading& reading);

// Without an id or a time.
Proposal proposal_of(const agents::Agent& agent, const agents::Dialog& dialog);

// Why the dialog shows too little to be allowed from outside the session; nothing if it shows enough.
std::optional<std::string> why_unseen(const Proposal& proposal);

} // namespace muntin::protocol
