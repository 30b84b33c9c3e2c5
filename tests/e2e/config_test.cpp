#include "e2e/harness/mock_agents.hpp"

#include <sys/stat.h>

using namespace muntin;
using namespace muntin::test;

TEST_CASE_FIXTURE(World, "a project's config is ignored until it is trusted, and again once it changes") {
    const std::string project =
        R"({"profiles": {"local": {"command": ["sh", "-c", "echo $WORD"], "env": {"WORD": "apple"}}}})";
    scratch.write("muntin.json", project);
    const auto ignored = attempt({"new", "a", "--profile", "local"});
    CHECK(ignored.exit_code == 2);
    CHECK(contains(ignored.errors, "muntin config trust"));

    run({"config", "trust"});
    CHECK(attempt({"new", "a", "--profile", "local"}).errors.empty());
    CHECK(shows("a", "apple"));
    REQUIRE(ends("a"));
    // From another folder, it still has the profile that it was started with.
    const auto elsewhere = scratch.write("elsewhere/muntin.json", project).parent_path();
    CHECK(run_command({test::muntin({"resume", "a"}), "", environment, elsewhere}).exit_code == 0);
    CHECK(shows("a", "apple"));
    CHECK(contains(run_command({test::muntin({"config", "check"}), "", environment, elsewhere}).output, "is ignored"));

    scratch.write("muntin.json", project + "\n");
    CHECK(contains(run({"config", "check"}), "has changed"));
    REQUIRE(ends("a"));
    expect_error({"resume", "a"}, ExitCode::failed, "config trust");
}

TEST_CASE_FIXTURE(World, "a project's config cannot be trusted with rules, nor by an agent") {
    scratch.write("muntin.json", R"({"rules": [{"action": "allow", "match": ".*"}]})");
    expect_error({"config", "trust"}, ExitCode::bad_usage, "muntin.json:1:11: rules: a project's file cannot");

    scratch.write("muntin.json", "{}");
    start("agent", "muntin config trust; echo ready $?; exec cat", {"--agent", "claude"});
    CHECK(shows("agent", "ready 3"));
    CHECK(contains(run({"config", "check"}), "is ignored"));
}

TEST_CASE_FIXTURE(World, "config edit starts a file that loads, and reports a mistake made in it") {
    environment["EDITOR"] = "true";
    CHECK(contains(run({"config", "edit"}), "no mistakes"));
    configure("{\n  \"maxLive\": 2\n}");
    expect_error({"config", "edit"}, ExitCode::bad_usage, "config.json:2:14: maxLive");
    expect_error({"config", "check"}, ExitCode::bad_usage, "did you mean \"max_live\"?");
}

TEST_CASE_FIXTURE(World, "a profile that insists on the subscription refuses an API key") {
    configure(R"({"profiles": {"plan": {"agent": "claude", "command": "cat", "subscription_only": true},
        "blanked": {"agent": "claude", "command": "cat", "subscription_only": true, "env": {"ANTHROPIC_API_KEY": ""}}}})");
    environment["ANTHROPIC_API_KEY"] = "dummy";
    expect_error({"new", "--profile", "plan"}, ExitCode::refused, "ANTHROPIC_API_KEY is set");
    CHECK(run({"new", "--profile", "blanked"}) == "blanked\n");
}

TEST_CASE_FIXTURE(World, "a config with nothing in it means the defaults, and one that cannot be read says why") {
    for (const auto* text : {"", "\uFEFF\r\n", "// nothing yet", "/* nor here */\n"}) {
        configure(text);
        CHECK(contains(run({"config", "check"}), "no mistakes"));
    }
    const auto config = path("muntin/config.json");
    std::filesystem::remove(config);
    REQUIRE(::mkfifo(config.c_str(), 0600) == 0);
    expect_error({"config", "check"}, ExitCode::bad_usage, "is a pipe");
    std::filesystem::remove(config);
    std::filesystem::create_symlink(path("dotfiles/muntin.json"), config);
    expect_error({"config", "check"}, ExitCode::bad_usage, "which is not there");
}

TEST_CASE_FIXTURE(MockAgents, "nothing is approved by itself once the config's rules have gone out of reach") {
    namespace fs = std::filesystem;
    const auto config = path("muntin/config.json");
    const auto rules = scratch.write("dotfiles/muntin.json", R"({"rules": [{"action": "ask", "match": "make.*"},
                                                                         {"action": "allow", "match": "ls"}]})");
    fs::create_symlink(rules, config);
    start_agent("api");
    run({"yolo", "start", "api"});
    run({"send", "api", "--text", "ask ls", "--wait"});
    SUBCASE("its link leads nowhere") {
        fs::rename(path("dotfiles"), path("moved"));
    }
    SUBCASE("a new runtime finds that link") {
        fs::rename(path("dotfiles"), path("moved"));
        run({"runtime", "stop"});
    }
    SUBCASE("it is deleted") {
        fs::remove(config);
    }
    SUBCASE("it has a mistake") {
        write_file(rules, R"({"rules": [], "rules": []})");
    }
    for (const auto* command : {"make", "ls"}) {
        expect_error({"send", "api", "--text", std::string("ask ") + command, "--wait"}, ExitCode::needs_operator,
                     "is waiting");
        CHECK(contains(run({"explain", "api"}), "while the config is wrong"));
        run({"reject", "api"});
        run({"wait", "api"});
    }
    CHECK(logged("api", "answer") == Words{"yes ls", "no make", "no ls"});
}

TEST_CASE_FIXTURE(MockAgents, "the runtime follows a config that keeps its time, or is mended by an agent's file") {
    const auto config = path("muntin/config.json");
    configure(R"({"rules": [{"action": "allow", "match": "ls"}]})");
    start_agent("api");
    run({"send", "api", "--text", "ask ls", "--wait"});

    const auto written = std::filesystem::last_write_time(config);
    configure(R"({"rules": [{"action": "deny", "match": "ls"}]})");
    std::filesystem::last_write_time(config, written);
    run({"send", "api", "--text", "ask ls", "--wait"});

    configure(R"({"rules": [{"action": "allow", "match": "pwd"}], "profiles": {"p": {"agent": "later"}}})");
    run({"send", "api", "--text", "ask ls", "--wait"});
    scratch.write("muntin/agents/later.json", file("muntin/agents/mock.json"));
    run({"send", "api", "--text", "ask pwd", "--wait"});
    CHECK(logged("api", "answer") == Words{"yes ls", "no ls", "no ls", "yes pwd"});
}
