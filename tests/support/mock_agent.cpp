#include "support/mock_agent.hpp"

#include "support/locations.hpp"

namespace muntin::test {

void install_mock_agents(const Scratch& scratch) {
    for (const auto* program : {"bin/mock", "bin/hooked"})
        scratch.write(program, read_file(test_file("mocks/mock_agent")));
    auto rules = read_file(test_file("mocks/mock_agent.json"));
    scratch.write("muntin/agents/mock.json", rules);
    scratch.write("muntin/agents/hooked.json", rules.insert(rules.find('{') + 1, R"("vendor": "claude",)"));
}

} // namespace muntin::test
