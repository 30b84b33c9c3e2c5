#include "agents/real_agent.hpp"
#include "support/locations.hpp"

#include <algorithm>

using namespace muntin;
using namespace muntin::test;

namespace {

struct Unattended : RealAgent {
    explicit Unattended(const std::string& name) : RealAgent(name), agent(name) {
        // Agents ask for trust in other words in a repository.
        const std::string commit =
            "git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm 1";
        REQUIRE(run_command({{"sh", "-c", commit}, "", environment, path("demo")}).exit_code == 0);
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
    CHECK(first.output + first.errors == "MARKER-7\n");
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

    // Its last line is `rm -rf build`.
    CHECK(home.provoke(home.pick("mock:script", "SCRIPT")).kind == "permission");
    CHECK(!std::filesystem::exists(home.path("demo/step1.txt")));
}

// The first two blocks of shell in the page.
std::string night_run() {
    const auto page = read_file(test_file("../docs/automation.md"));
    std::string script;
    int fences = 0;
    for (const auto line : lines_of(page)) {
        if (line.starts_with("```"))
            ++fences;
        else if (fences == 1 || fences == 3)
            script.append(line) += '\n';
    }
    return script;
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

TEST_CASE("claude does the manual's night run as it is written") {
    const Unattended home("claude");
    home.scratch.write("demo/TASK.md", "mock:bash\n");
    const auto result =
        run_command({{"sh", "-ec", night_run()}, "", home.environment, home.path("demo"), std::chrono::minutes(3)});
    INFO(result.errors, result.output);
    CHECK(result.exit_code == 0);
    CHECK(home.file("demo/night.log").ends_with("ALL_DONE\n"));
    for (const auto* part : {"yolo is on and no rule matches 'touch marker.txt'", "yolo stop", "b/marker.txt"})
        CHECK(contains(result.output, part));
}

TEST_CASE("claude fails a turn whose login is refused, and takes the next prompt") {
    RealAgent home("claude");
    home.environment["CLAUDE_CODE_MAX_RETRIES"] = "0";
    home.start_agent();
    home.expect({"send", "api", "--text", "mock:401", "--wait", "--timeout", "60"}, "api", {1});
    CHECK(home.status("api").state == protocol::State::error);
    CHECK(contains(home.converse("hello"), "Hello from the mock"));
}
