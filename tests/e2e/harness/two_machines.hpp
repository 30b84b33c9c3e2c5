#pragma once

#include "e2e/harness/mock_agents.hpp"
#include "support/ssh_server.hpp"

namespace muntin::test {

// A world whose config has the remote "box": another world, behind a real sshd.
class TwoMachines : public MockAgents {
public:
    TwoMachines() {
        sshd.introduce(scratch, "box");
        configure(R"({"remotes": {"box": {"ssh": "box"}}})");
    }
    TwoMachines(const TwoMachines&) = delete;
    TwoMachines& operator=(const TwoMachines&) = delete;
    // Or our runtime would start the other's again as soon as that is stopped.
    ~TwoMachines() { sshd.kill(); }

    // Waits until `list` has the session in this state.
    bool lists(const std::string& name, protocol::State state) const {
        return eventually([&] {
            const auto sessions = list();
            return std::any_of(sessions.begin(), sessions.end(),
                               [&](const auto& each) { return each.name == name && each.state == state; });
        });
    }

    MockAgents box;
    SshServer sshd{box.environment};
};

} // namespace muntin::test
