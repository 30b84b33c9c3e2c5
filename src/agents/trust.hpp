#pragma once

#include "agents/agent.hpp"
#include "base/files.hpp"

namespace muntin::agents {

// Says which file in these folders could have the agent run something as it starts, such as a hook, an MCP server or
// a plugin. A file that cannot be read or understood counts as one.
std::optional<std::string> what_runs_at_start(const Agent& agent, const std::vector<Path>& folders);

} // namespace muntin::agents
