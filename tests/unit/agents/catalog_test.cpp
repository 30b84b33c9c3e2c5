#include "agents/catalog.hpp"

#include "base/text.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

namespace muntin::agents {
namespace {

std::string recognised(const std::vector<std::string>& arguments) {
    static const auto catalog = Catalog::load("/nonexistent");
    const auto* agent = catalog.recognise(arguments);
    return agent ? agent->name : "";
}

TEST_CASE("an agent is recognised through launchers and new names") {
    CHECK(recognised({"claude", "--resume"}) == "claude");
    CHECK(recognised({"/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe"}) == "claude");
    CHECK(recognised({"/home/dev/.local/share/claude/versions/2.1.358"}) == "claude");
    CHECK(recognised({"node", "/usr/local/bin/codex"}) == "codex");
    CHECK(recognised({"/usr/bin/node", "--max-old-space-size=4096", "/usr/bin/gemini"}) == "gemini");
    CHECK(recognised({"node", "-r", "claude", "/lib/pi-coding-agent/dist/cli.js"}) == "pi");
    CHECK(recognised({"pi      ", "", ""}) == "pi");
    CHECK(recognised({"agy"}) == "antigravity");
}

TEST_CASE("a program that only mentions an agent is not one") {
    CHECK(recognised({"vim", "claude"}).empty());
    CHECK(recognised({"node", "server.js", "codex"}).empty());
    CHECK(recognised({"sh", "-c", "claude"}).empty());
    CHECK(recognised({"/home/claude/bin/pip"}).empty());
    CHECK(recognised({"node"}).empty());
    CHECK(recognised({}).empty());
}

TEST_CASE("a user's files add and override agents, and a broken one costs only itself") {
    const test::Scratch folder;
    folder.write("aider.json", "\uFEFF// mine\n{\"command\": \"aider\",}");
    folder.write("claude.json", R"({"command": "claude-beta"})");
    folder.write("codex.json", "{\n  \"comand\": \"x\"}");
    const auto catalog = Catalog::load(folder.path());

    CHECK(catalog.recognise({"python3", "/usr/bin/aider"}) == catalog.find("aider"));
    CHECK(catalog.at("claude").command == "claude-beta");
    CHECK(catalog.at("codex").command == "codex");
    REQUIRE(catalog.problems().size() == 1);
    CHECK(contains(catalog.problems()[0], "codex.json:2:13: comand: unknown key"));
    CHECK_THROWS_WITH(catalog.at("clod"), doctest::Contains("use one of: antigravity, claude"));
}

TEST_CASE("session markers are told from keys and settings") {
    CHECK(names_an_agent_session("CLAUDECODE"));
    CHECK(names_an_agent_session("CODEX_THREAD_ID"));
    for (const char* name : {"ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
                             "PI_CODING_AGENT_DIR", "GEMINI_API_KEY", ""})
        CHECK_FALSE(names_an_agent_session(name));
}

} // namespace
} // namespace muntin::agents
