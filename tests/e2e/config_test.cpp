#include "e2e/harness/world.hpp"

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
