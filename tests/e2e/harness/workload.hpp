#pragma once

#include "base/task.hpp"
#include "e2e/harness/mock_agents.hpp"

#include <set>

namespace muntin::test {

// Scripts that keep prompting some mock agents, answering them and queueing jobs, and note what was acknowledged.
// A command that fails is tried again, as a careful script would: a prompt under the same id.
class Workload {
public:
    Workload(const MockAgents& world, const Words& agents);

    // Adds no more work, and waits until all that was acknowledged has been done.
    void finish();
    // Checks what was done against what was acknowledged, and returns the counts in words.
    std::string check() const;

private:
    struct Agent {
        Words prompts;
        std::set<std::string> answers;
        int clearings = 0;
    };

    void prompt(const std::string& name, Agent& agent);
    void answer(const std::string& name, Agent& agent);
    void queue_jobs();
    // Empty for a prompt whose turn has finished.
    std::string fate_of(const std::string& name, const std::string& id) const;

    const MockAgents& m_world;
    std::map<std::string, Agent> m_agents;
    std::set<std::string> m_jobs;
    bool m_adding = true;
    std::vector<Task> m_adders;
    TaskGroup m_answerers;
};

} // namespace muntin::test
