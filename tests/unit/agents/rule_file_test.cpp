#include "agents/rule_file.hpp"

#include "agents/capture.hpp"
#include "fixtures.hpp"
#include "support/locations.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

namespace muntin::agents {
namespace {

Agent from_text(const std::string& text) {
    return read_agent("mine", std::nullopt, JsonNode::parse(text, "mine.json"));
}

Agent with_rows(const std::string& rows, const std::string& parts = "") {
    return from_text(R"({"parts": {)" + parts + R"(}, "rules": [{"name": "r", "state": "ready", "rows": [)" + rows +
                     "]}]}");
}

TEST_CASE("the built-in files pass the checks that a user's file gets") {
    for (const std::string name : {"antigravity", "claude", "codex", "gemini", "opencode", "pi"})
        CHECK_NOTHROW(read_agent(name, {}, JsonNode::read(test::test_file("../src/agents") / name / (name + ".json"))));
}

TEST_CASE("the example in the manual works") {
    const auto manual = read_file(test::test_file("../docs/agents.md"));
    const auto example = manual.substr(manual.find("{\n"));
    const auto agent = from_text(example.substr(0, example.find("```")));
    const auto reading = classify(agent, screen_from_capture("Run this?\n  $ ls\n> 1. Yes\n  2. No\n"));
    CHECK(reading.dialog.value().subject.unescaped() == "ls");
    CHECK(reading.dialog->options.size() == 2);
    CHECK(classify(agent, screen_from_capture("Run this?\nrobo> hi\n")).draft.value().unescaped() == "hi");
}

TEST_CASE("a user's file changes one part or rule and keeps the rest") {
    const test::Scratch folder;
    folder.write("codex.json", R"({"parts": {"rule": ["=+$"]}, "rules": [
        {"name": "asleep", "state": "busy", "rows": ["zzz"]},
        {"name": "interrupt hint", "state": "busy", "rows": ["@box", "  q to stop"]}]})");
    const auto catalog = Catalog::load(folder.path());
    const auto state = [&](const char* text) { return classify(catalog.at("codex"), screen_from_capture(text)).state; };
    CHECK(state("===\n› \n===\n  model") == State::ready);
    CHECK(state("zzz") == State::busy);
    CHECK(state("===\n› \n===\n  q to stop") == State::busy);
    CHECK(state("===\n› \n===\n  esc to interrupt") == State::ready);
}

TEST_CASE("a mistake in a rule file is named with its place") {
    using doctest::Contains;
    CHECK_THROWS_WITH(with_rows(R"("a(")"), Contains("mine.json:1:66: rules[0].rows[0]: not a regular expression"));
    CHECK_THROWS_WITH(with_rows(R"x("(?P<drat>a)")x"), Contains("the group 'drat' means nothing"));
    CHECK_THROWS_WITH(with_rows(R"("@box")"), Contains("no such part"));
    CHECK_THROWS_WITH(with_rows(R"("@a")", R"("a": ["@a", "@a"])"), Contains("includes itself"));
    CHECK_THROWS_WITH(with_rows(R"(["2", "a"])"), Contains("expected a count"));
    CHECK_THROWS_WITH(with_rows(R"("a", "@fold", ["*", "b"])"), Contains("would match any screen"));
    CHECK_THROWS_WITH(from_text(R"({"keys": {"exit": ["Ctrl-Foo"]}})"), Contains("keys.exit[0]: not a key"));
    CHECK_THROWS_WITH(from_text(R"({"dialogs": {"quiz": {}}})"), Contains("dialogs.quiz: unknown key"));
    CHECK_THROWS_WITH(from_text("[]"), Contains("expected an object"));
}

} // namespace
} // namespace muntin::agents
