#include "agents/real_agent.hpp"
#include "support/locations.hpp"

using namespace muntin;
using namespace muntin::test;

TEST_CASE("the official MCP clients start claude, prompt it, cancel a wait, and find it after reconnecting") {
    for (const std::string revision : {"handshake", "stateless"}) {
        const RealAgent world("claude");
        // Only the user can trust the folder.
        world.start_agent();
        world.run({"remove", "api"});

        auto environment = world.environment;
        environment["NODE_PATH"] = Path(variable(own_environment(), "MUNTIN_TEST_AGENTS").value()).parent_path();
        const auto result = run_command({{"node", test_file("agents/mcp_client.cjs"), revision},
                                         "",
                                         environment,
                                         world.scratch.path(),
                                         9 * patience});
        INFO(revision, ": ", result.errors);
        CHECK(result.exit_code == 0);
        CHECK(world.json({"audit"}).as_array().back().at("actor") == "mcp");
    }
}
