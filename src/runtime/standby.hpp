#pragma once

#include "base/process.hpp"
#include "protocol/home.hpp"

namespace muntin::runtime {

inline constexpr std::string_view revive_command = "revive-runtime";

// A shell that sleeps on a pipe from this runtime, and runs `revive_command` if that closes while this still exists.
// A host could not do the job: it has none of the runtime's environment, and an adopted pane or a remote has no host.
class Standby {
public:
    explicit Standby(const protocol::Home& home);
    Standby(const Standby&) = delete;
    Standby& operator=(const Standby&) = delete;
    ~Standby();

private:
    Descriptor m_lifeline;
    // Last, so that it is killed before the pipe closes.
    std::optional<Process> m_process;
};

// Starts a runtime, unless a client already has, or runtimes keep dying.
void revive(const protocol::Home& home);

} // namespace muntin::runtime
