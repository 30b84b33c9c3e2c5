#pragma once

#include "runtime/gate/gate.hpp"

namespace muntin::runtime {

// Ends a hosted session as its user would: denies its dialogs and presses its agent's exit keys, so that the agent
// saves its work. What will not go that way is stopped. `graceful` first interrupts a running turn.
void close_session(const Gate::Services& services, const SessionRef& session, const std::string& actor, bool graceful);

} // namespace muntin::runtime
