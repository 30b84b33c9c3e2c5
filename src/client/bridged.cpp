#include "client/bridged.hpp"

#include "agents/driver.hpp"
#include "base/error.hpp"

namespace muntin::client {

agents::Launch bridged(const agents::Agent* agent, agents::Launch launch, const protocol::Home& home,
                       const protocol::HostId& host) {
    if (!agent)
        throw Error(ExitCode::bad_usage, R"(the "sdk" transport needs an agent; give the profile an "agent")");
    // Refused here, the user hears of it at once, and no session is left behind.
    agents::make_driver(*agent, launch, {});
    const auto bridge = home.command({"bridge", host.text, agent->name, "--"});
    launch.arguments.insert(launch.arguments.begin(), bridge.begin(), bridge.end());
    return launch;
}

} // namespace muntin::client
