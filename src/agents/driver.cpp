#include "agents/driver.hpp"

#include "agents/vendor.hpp"
#include "base/error.hpp"
#include "base/format.hpp"

namespace muntin::agents {

std::unique_ptr<Driver> make_driver(const Agent& agent, const Launch& launch, const Driver::Outlets& outlets) {
    auto driver = agent.vendor->drive(agent, launch, outlets);
    if (!driver || !agent.find_in(launch.arguments))
        throw Error(ExitCode::bad_usage,
                    formatted(R"({} cannot use the "sdk" transport{}; take "transport" out of the profile)",
                              printable(agent.name), driver ? " behind a wrapper" : ""));
    return driver;
}

} // namespace muntin::agents
