#include "e2e/harness/listening.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "protocol/operation.hpp"

#include <algorithm>

// What the official clients, in tests/agents, would never send.
using namespace muntin;
using namespace muntin::test;

namespace {

class Mcp : public Talker {
public:
    explicit Mcp(const World& world, const Words& command = {"mcp"}) : Talker(world, test::muntin(command)) {}

    int begin(std::string_view method, const std::string& parameters) {
        const json::object request{
            {"jsonrpc", "2.0"}, {"id", ++m_id}, {"method", method}, {"params", protocol::parse_json(parameters)}};
        say(protocol::json_text(request) + '\n');
        return m_id;
    }
    json::value ask(std::string_view method, const std::string& parameters = "{}") {
        return await({{"id", begin(method, parameters)}});
    }

private:
    int m_id = 0;
};

} // namespace

TEST_CASE_FIXTURE(World, "the tools are the table's read and drive operations, and no others") {
    using protocol::Access;
    for (const auto level : {Access::read, Access::drive}) {
        Mcp server(*this, level == Access::read ? Words{"mcp", "--access", "read"} : Words{"mcp"});
        const auto tools = server.ask("tools/list").at("result").at("tools").as_array();
        for (const auto& operation : protocol::operations()) {
            const bool offered = !operation.help.empty() && operation.access <= level;
            const auto named = [&](const json::value& tool) { return tool.at("name").as_string() == operation.name; };
            CHECK(std::ranges::any_of(tools, named) == offered);
            if (!offered)
                CHECK(server.ask("tools/call", R"({"name": ")" + std::string(operation.name) + "\"}")
                          .at("error")
                          .at("code") == -32602);
        }
    }
    expect_error({"mcp", "--access", "operator"}, ExitCode::bad_usage, "may not answer");
    CHECK(contains(run({"audit"}), "'approve' needs operator access"));
}

TEST_CASE_FIXTURE(World, "a revision that muntin does not speak is answered with those that it does") {
    Mcp server(*this);
    const auto agreed = [&](const std::string& wanted) {
        return server.ask("initialize", R"({"protocolVersion": ")" + wanted + "\"}").at("result").at("protocolVersion");
    };
    CHECK(agreed("2024-11-05") == "2024-11-05");
    CHECK(agreed("1999-01-01") == "2025-11-25");
    const auto error =
        server.ask("tools/list", R"({"_meta": {"io.modelcontextprotocol/protocolVersion": "1999-01-01"}})").at("error");
    CHECK(error.at("code") == -32022);
    CHECK(error.at("data").at("supported").at(0) == "2026-07-28");
}

TEST_CASE_FIXTURE(MockAgents, "a session started over MCP cannot answer, and the record says who prompted") {
    start_agent("api");
    Mcp server(*this);
    server.ask("tools/call", R"({"name": "send", "arguments": {"target": "api", "text": "ask make"}})");
    CHECK(json({"audit"}).at(1).at("actor") == "mcp");
    REQUIRE(reaches("api", protocol::State::blocked));
    server.ask("tools/call",
               R"({"name": "new", "arguments": {"name": "sly", "command": ["muntin", "approve", "api"]}})");
    REQUIRE(ends("sly"));
    CHECK(status("sly").exit_code == static_cast<int>(ExitCode::refused));
    CHECK(logged("api", "answer").empty());
}

TEST_CASE_FIXTURE(World, "a cancelled call is withdrawn and never answered, and the end of input ends the rest") {
    Mcp server(*this);
    const auto open = [&](std::size_t count) {
        return eventually([&] { return json({"proposals"}).as_array().size() == count; });
    };
    const std::string propose = R"({"name": "propose", "arguments": {"title": "Deploy"}})";
    server.begin("tools/call", propose);
    server.begin("tools/call", propose);
    REQUIRE(open(2));
    server.say(R"({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}})"
               "\n");
    CHECK(open(1));
    const auto last = server.begin("tools/call", R"({"name": "new", "arguments": {"command": ["true"]}})");
    server.end_input();
    CHECK(server.exit_code() == 0);
    CHECK(open(0));
    CHECK(server.await({{"id", last}}).at("result").at("isError") == false);
    CHECK(server.heard().size() == 1);
}

TEST_CASE_FIXTURE(World, "a malformed, huge or deep MCP message gets an error, and the server keeps serving") {
    Mcp server(*this);
    const std::vector<std::pair<std::string, int>> mistakes{
        {"nonsense", -32700},
        {"\"\xff\"", -32700},
        {std::string(100000, '['), -32700},
        {std::string(20 << 20, 'x'), -32600},
        {"[]", -32600},
        {R"({"id": "a", "method": "ping"})", -32600},
        {R"({"jsonrpc": "2.0", "id": {}, "method": "ping"})", -32600},
        {R"({"jsonrpc": "2.0", "id": "b", "method": "frob"})", -32601},
        {R"({"jsonrpc": "2.0", "id": "c", "method": "tools/call", "params": []})", -32602}};
    for (const auto& mistake : mistakes)
        server.say(mistake.first + "\n\r\n");
    const auto wrong = server.ask("tools/call", R"({"name": "status", "arguments": {"target": 7}})").at("result");
    CHECK(wrong.at("isError") == true);
    CHECK(wrong.at("structuredContent").at("error").at("message") == "'target' must be text");
    REQUIRE(server.heard().size() == mistakes.size() + 1);
    for (std::size_t at = 0; at < mistakes.size(); ++at)
        CHECK(server.heard()[at].at("error").at("code") == mistakes[at].second);
    CHECK(server.ask("tools/call", R"({"name": "list"})").at("result").at("isError") == false);
}
