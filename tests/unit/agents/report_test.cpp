#include "agents/report.hpp"

#include "agents/json_view.hpp"
#include "base/format.hpp"
#include "base/process_table.hpp"
#include "fixtures.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <random>

namespace muntin::agents {
namespace {

Dialog request_of(const std::string& tool) {
    return parse_hook(fixtures::agent("claude"), fixtures::hook_payload("PermissionRequest--" + tool)).value().request;
}

JsonView decision(const std::string& tool, const HookAnswer& answer) {
    const auto reply =
        hook_reply(fixtures::agent("claude"), fixtures::hook_payload("PermissionRequest--" + tool), answer);
    return JsonView::parse(reply)["hookSpecificOutput"]["decision"];
}

TEST_CASE("a request gives the exact command, diff, plan or questions") {
    CHECK(request_of("Bash").subject.unescaped() == "touch marker.txt");
    CHECK(request_of("Edit").subject.unescaped() == "/home/dev/demo/hello.py");
    CHECK(request_of("Edit").details.unescaped() == "-hello\n+hello, world\n");
    CHECK(request_of("Write").details.unescaped() == "+first line\n+二行目\n");
    CHECK(request_of("ExitPlanMode").kind == DialogKind::plan);
    CHECK(request_of("ExitPlanMode").subject.unescaped() == "Add a greeting flag");
    CHECK(request_of("AskUserQuestion").questions.at(0).options.at(2).label.unescaped() == "Redis");
}

TEST_CASE("a reply allows once, denies, or carries the answers") {
    CHECK(decision("Bash", {true}).serialized() == R"({"behavior":"allow"})");
    CHECK(decision("Bash", {false})["interrupt"].flag());
    CHECK(decision("Bash", {false, "use \"make\""}).serialized() ==
          R"({"behavior":"deny","message":"use \"make\"","interrupt":false})");
    CHECK(decision("ExitPlanMode", {true})["updatedInput"]["plan"].text().starts_with("# Add"));
    CHECK(decision("AskUserQuestion", {true, "", {{"SQLite"}}})["updatedInput"]["answers"].serialized() ==
          R"({"Which database should we use?":"SQLite"})");
    CHECK_THROWS_WITH(decision("AskUserQuestion", {true}), doctest::Contains("1 questions but 0 answers"));
    CHECK_THROWS_WITH(decision("AskUserQuestion", {true, "", {{"a", "b"}}}), doctest::Contains("takes one answer"));
}

TEST_CASE("a plugin's report keeps its numbers in range and its id harmless") {
    const auto event = parse_hook(fixtures::agent("pi"), R"({"event": "turn_failed", "conversation": "../x",
                                                             "context_percent": 1e300, "cost_usd": "free"})")
                           .value();
    CHECK(event.kind == HookEvent::Kind::turn_failed);
    CHECK(event.conversation.id.empty());
    CHECK(event.usage == Usage{.context_percent = 100});
}

TEST_CASE("a damaged payload is an event or nothing, never a failure") {
    std::mt19937 random(9);
    const Agent& claude = fixtures::agent("claude");
    for (const char* junk : {"", "[]", "{}", "null", "{\"hook_event_name\": 3}"})
        CHECK_FALSE(parse_hook(claude, junk));
    for (const char* tool : {"AskUserQuestion", "Edit", "ExitPlanMode"}) {
        const auto whole = fixtures::hook_payload(std::string("PermissionRequest--") + tool);
        for (int round = 0; round < 500; ++round) {
            auto payload = whole;
            payload.erase(random() % payload.size(), random() % 40);
            CHECK_NOTHROW(parse_hook(claude, payload));
        }
    }
}

TEST_CASE("the registry counts only for the process that wrote it") {
    const test::Scratch home;
    const Agent& claude = fixtures::agent("claude");
    const auto file = registry_file(claude, ::getpid(), home.environment()).value();
    const auto entry_with = [&](std::uint64_t start) {
        home.write(file, formatted(R"({{"pid": {}, "procStart": "{}", "sessionId": "s1", "status": "waiting",
                                        "waitingFor": "input needed"}})",
                                   ::getpid(), start));
        return read_registry(claude, file);
    };
    CHECK_FALSE(read_registry(claude, file));
    const auto start = process_info(::getpid())->start_time;
    CHECK(entry_with(start).value().report == SelfReport{State::blocked, DialogKind::question});
    CHECK_FALSE(entry_with(start - 1));
    CHECK_FALSE(registry_file(fixtures::agent("codex"), 1, {}));
}

} // namespace
} // namespace muntin::agents
