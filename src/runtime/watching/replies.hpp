#pragma once

#include "runtime/sessions/session.hpp"

namespace muntin::runtime {

// An agent stores its reply a moment after it shows it, and nothing tells when it has. So this asks `stored` again and
// again, until it holds or the deadline has come.
void await_stored(Session& session, Deadline deadline, const std::function<bool()>& stored);

// For an agent that keeps no transcript.
AgentText reply_on_screen(const agents::Agent& agent, Session& session);

} // namespace muntin::runtime
