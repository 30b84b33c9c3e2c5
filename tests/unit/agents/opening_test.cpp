#include "agents/opening.hpp"

#include "base/text.hpp"
#include "fixtures.hpp"

#include <doctest/doctest.h>

namespace muntin::agents {
namespace {

std::string without(const std::string& agent, std::string_view line) {
    const auto words = split(line, ' ');
    return join(without_opening(fixtures::agent(agent), {words.begin(), words.end()}), " ");
}

} // namespace

TEST_CASE("a first prompt and the choice of conversation are left out, and every other argument stays") {
    CHECK(without("claude", "claude --model opus hello") == "claude --model opus");
    CHECK(without("claude", "claude --verbose hello --session-id=1 --model=opus") == "claude --verbose --model=opus");
    CHECK(without("claude", "claude -r --add-dir a b -- --hello") == "claude --add-dir a b");
    CHECK(without("claude", "claude -c hello") == "claude");
    CHECK(without("codex", "codex resume --last -c a=b") == "codex -c a=b");
    CHECK(without("gemini", "gemini -y -i hello") == "gemini -y");
    CHECK(without("opencode", "opencode --prompt hello --fork folder") == "opencode folder");
}

TEST_CASE("a wrapper that hides the agent keeps its own words") {
    CHECK(without("claude", "sandbox -c strict run --session-id 1") == "sandbox -c strict run");
}

} // namespace muntin::agents
