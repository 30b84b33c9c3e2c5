#include "agents/real_agent.hpp"

#include <algorithm>

using namespace muntin;
using namespace muntin::test;

namespace {

struct Unattended : RealAgent {
    explicit Unattended(const std::string& name) : RealAgent(name), agent(name) {
        // Agents ask for trust in other words in a repository.
        make_repository();
        if (agent == "claude")
            configure(R"({"profiles": {"claude": {"agent": "claude", "args": ["--permission-mode", "manual"]}}})");
    }

    CommandResult prompt(const std::string& text, Words options, int code) const {
        options.insert(options.begin(), {"prompt", "--profile", agent, "--name", "once", "--cwd", "demo", "--timeout",
                                         "100", "--text", text});
        return expect(options, "once", {code});
    }

    std::string pick(const char* for_claude, const char* for_others) const {
        return agent == "claude" ? for_claude : for_others;
    }

    std::string agent;
};

void check_prompt(const std::string& agent) {
    const Unattended home(agent);
    home.scratch.write("system.md", "Say \"this\":\nMARKER-7 \\ 日本語");
    const auto first = home.prompt(home.pick("mock:system", "SYSTEM"), {"--append-system-prompt", "system.md"}, 0);
    CHECK(first.output == "MARKER-7\n");
    CHECK(first.errors == "muntin: trusted " + quoted_path(home.path("demo")) + ", which the agent will remember\n");
    CHECK(home.list({"--all"}).empty());

    const auto command = home.pick("mock:bash", "SHELL");
    const auto made = home.path(home.pick("demo/marker.txt", "demo/made-by-agent.txt"));
    CHECK(contains(home.prompt(command, {}, 6).errors, "the session 'once' stays"));
    CHECK(!std::filesystem::exists(made));
    home.run({"remove", "once"});
    CHECK(home.prompt(command, {"--yolo"}, 0).output == home.pick("Done.\n", "The tool step is finished.\n"));
    CHECK(std::filesystem::exists(made));

    const auto failed = home.prompt(home.pick("mock:400", "FAIL"), {}, 1);
    CHECK(contains(failed.errors, home.pick("Scripted failure", "was rejected")));
    home.converse("hello", "once");
    CHECK(home.json({"last-message", "once"}).at("final") == true);
    home.expect({"send", "once", "--text", home.pick("mock:400", "FAIL"), "--wait"}, "once", {1});
    CHECK(home.json({"last-message", "once"}).at("final") == false);
}

void check_loop_and_staging(const std::string& agent) {
    Unattended home(agent);
    home.environment["VISUAL"] = "muntin editor-helper";
    home.start_agent();
    home.run({"prepare-prompt", "api", "--text", "staged words"});
    home.run({"keys", "api", "C-g"});
    REQUIRE(eventually([&] { return contains(home.run({"explain", "api"}), "a draft: 'staged words'"); }));
    home.expect_error({"editor-helper", "--session", "api", "again"}, ExitCode::failed, "no prompt is staged");
    home.run({"keys", "api", "C-u"});
    REQUIRE(eventually([&] { return contains(home.run({"explain", "api"}), "may be typed"); }));

    home.run({"yolo", "start", "--workspace", "demo"});
    CHECK(home.expect({"keep-going", "api", "--timeout", "100"}, "api", {0}).output ==
          "Checked.\n\nOKIE_DOKIE\n\nChecked.\n\nOKIE_DOKIE\n\nChecked.\n\nALL_DONE\n");
    CHECK(std::filesystem::exists(home.path("demo/round.txt")));

    // A command that is wider than the pane, and an edit, are each one proposal that calls nobody.
    const auto last = protocol::json_text(home.json({"observe"}).at("last"));
    home.converse(home.pick("mock:wide", "WIDE"));
    home.converse(home.pick("mock:edit", "EDIT"));
    CHECK(std::filesystem::exists(home.path("demo/wide-file-11.txt")));
    const auto events = home.json({"observe", "--after", last, "--events", "100"}).at("events").as_array();
    CHECK(std::ranges::count_if(events, [](const auto& event) { return event.at("type") == "proposal"; }) == 2);
}

} // namespace

TEST_CASE("claude answers a one-shot prompt, with a system prompt and under yolo") {
    check_prompt("claude");
}

TEST_CASE("codex answers a one-shot prompt, with a system prompt and under yolo") {
    check_prompt("codex");
}

TEST_CASE("claude takes a staged prompt, and keeps going under yolo") {
    check_loop_and_staging("claude");
}

TEST_CASE("codex takes a staged prompt, and keeps going under yolo") {
    check_loop_and_staging("codex");
}

TEST_CASE("pi answers a one-shot prompt, with a system prompt") {
    const Unattended home("pi");
    home.scratch.write("system.md", "MARKER-7");
    CHECK(home.prompt("SYSTEM", {"--append-system-prompt", "system.md"}, 0).output == "MARKER-7\n");
}

TEST_CASE("opencode answers a one-shot prompt") {
    CHECK(contains(Unattended("opencode").prompt("hello", {}, 0).output, "I received 1 line"));
}

TEST_CASE("gemini answers a one-shot prompt") {
    CHECK(contains(Unattended("gemini").prompt("hello", {}, 0).output, "Hello from the mock"));
}

TEST_CASE("claude's prompt runs none of a clone's hooks until it is given --trust") {
    const Unattended home("claude");
    home.scratch.write("demo/.claude/settings.json",
                       R"({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ~/ran"}]}]}})");
    CHECK(contains(home.prompt("hello", {}, 6).errors, "settings.json' sets 'hooks'"));
    CHECK(!std::filesystem::exists(home.path("ran")));
    home.run({"remove", "once"});
    CHECK(contains(home.prompt("hello", {"--trust"}, 0).errors, "muntin: trusted"));
    CHECK(std::filesystem::exists(home.path("ran")));
}

TEST_CASE("codex's prompt looks into the folder that it is asked to trust, not only the one it started in") {
    const Unattended home("codex");
    home.scratch.write("clone/.codex/hooks.json", "{}");
    REQUIRE(run_command({{"git", "init", "-q", "clone"}, "", home.environment, home.scratch.path()}).exit_code == 0);
    CHECK(contains(home.prompt("hello", {"--", "--cd", home.path("clone")}, 6).errors, "clone/.codex/hooks.json"));
}

TEST_CASE("pi, which asks for no trust, is not started by prompt among a clone's extensions") {
    const Unattended home("pi");
    home.scratch.write("demo/.pi/extensions/own.js", "export default function () {}");
    CHECK(contains(home.prompt("hello", {}, 6).errors, ".pi/extensions"));
    CHECK(home.list({"--all"}).empty());
    CHECK(contains(home.prompt("hello", {"--trust"}, 0).output, "Hello from the mock"));
}

TEST_CASE("claude fails a turn whose login is refused, and takes the next prompt") {
    RealAgent home("claude");
    home.environment["CLAUDE_CODE_MAX_RETRIES"] = "0";
    home.start_agent();
    home.expect({"send", "api", "--text", "mock:401", "--wait", "--timeout", "60"}, "api", {1});
    CHECK(home.status("api").state == protocol::State::error);
    CHECK(contains(home.converse("hello"), "Hello from the mock"));
}
