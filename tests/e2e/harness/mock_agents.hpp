#pragma once

#include "e2e/harness/world.hpp"

namespace muntin::test {

// A world that has the agents of support/mock_agent.hpp.
class MockAgents : public World {
public:
    MockAgents();

    // Does not wait for it to be ready. `setup` sets its variables.
    void launch(const std::string& name, const json::object& setup = {}) const;
    // Returns once it is ready.
    void start_agent(const std::string& name, const json::object& setup = {}) const;
    void order(const std::string& name, const json::object& variables) const;
    // Opens a permission dialog for each command in turn, and returns the first one's proposal.
    protocol::Proposal ask(const std::string& name, const Words& commands) const;

    // The texts of that kind in its log.
    Words logged(const std::string& name, std::string_view kind) const;
    bool reaches(const std::string& target, protocol::State state) const;
};

} // namespace muntin::test
