#pragma once

#include "base/standby.hpp"
#include "protocol/home.hpp"

namespace muntin::runtime {

inline constexpr std::string_view revive_command = "revive-runtime";

// Runs `revive_command` if the runtime dies while this exists.
// A host could not do the job: it has none of the runtime's environment, and an adopted pane or a remote has no host.
class RuntimeStandby {
public:
    explicit RuntimeStandby(const protocol::Home& home);
    RuntimeStandby(const RuntimeStandby&) = delete;
    RuntimeStandby& operator=(const RuntimeStandby&) = delete;
    ~RuntimeStandby();

private:
    std::optional<Standby> m_standby;
};

// Starts a runtime, unless a client already has, or runtimes keep dying.
void revive(const protocol::Home& home);

} // namespace muntin::runtime
