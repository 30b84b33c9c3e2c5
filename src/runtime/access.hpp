#pragma once

#include "runtime/sessions.hpp"

namespace muntin::runtime {

// The session through which an agent is behind this process: the process descends from that session's agent, or from
// a session that an agent started. Null for the user's own, and for an agent whose profile makes it an operator.
// This stops accidents. A hostile program can hide its descent, and only a sandbox stops that.
SessionRef agent_behind(pid_t process, const Sessions& sessions);

} // namespace muntin::runtime
