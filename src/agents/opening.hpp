#pragma once

#include "agents/agent.hpp"

namespace muntin::agents {

// The command without the words that chose its conversation or gave its first prompt, which must not be said twice.
// If a wrapper hides the agent, nothing tells whose a bare word is, so only options go.
std::vector<std::string> without_opening(const Agent& agent, const std::vector<std::string>& command);

// Whether the agent, which stands at `program`, will show no interface. An option's value is no subcommand.
bool is_batch(const Agent& agent, const std::vector<std::string>& command, std::size_t program);

} // namespace muntin::agents
