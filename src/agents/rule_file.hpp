#pragma once

#include "agents/agent.hpp"
#include "base/json_file.hpp"

namespace muntin::agents {

// Reads an agent from its built-in file, the user's file, or the user's laid over the built-in one.
// With a user's file every pattern is compiled at once, so that a mistake is reported with its place.
Agent read_agent(std::string name, const std::optional<JsonNode>& built_in, const std::optional<JsonNode>& user);

} // namespace muntin::agents
