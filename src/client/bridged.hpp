#pragma once

#include "agents/launch.hpp"
#include "protocol/home.hpp"

namespace muntin::client {

// The same launch with the bridge in front. Throws a bad_usage Error if the bridge cannot drive that agent.
agents::Launch bridged(const agents::Agent* agent, agents::Launch launch, const protocol::Home& home,
                       const protocol::HostId& host);

} // namespace muntin::client
