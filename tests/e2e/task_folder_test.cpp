#include "base/process_table.hpp"
#include "e2e/harness/project.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::test;
using protocol::CheckState;

TEST_CASE_FIXTURE(Project, "shell and edit run in the task's folder with its variables, for the operator alone") {
    const auto task = start_task("Go", {"--branch", "it's/$(odd)", "--name", "api"});
    environment["SHELL"] = "sh";
    CHECK(attempt({"shell", "api"}, "echo \"$PWD $MUNTIN_BRANCH\"; exit 9").output == task.cwd + " it's/$(odd)\n");
    environment["EDITOR"] =
        scratch.write("bin/my-editor", "#!/bin/sh\necho \"$1|$2|$PWD|$MUNTIN_BASE\"\n").native() + " -w";
    CHECK(run({"edit", "api"}) == "-w|" + task.cwd + '|' + task.cwd + "|main\n");

    environment["MUNTIN_RESTRICTED"] = "1";
    expect_error({"shell", "api"}, ExitCode::refused, "operator");
    expect_error({"edit", "api"}, ExitCode::refused, "operator");
    environment.erase("MUNTIN_RESTRICTED");
    run({"stop", "api"});
    shell("rm -r app.worktrees");
    expect_error({"shell", "api"}, ExitCode::failed, "is not there");
    CHECK(status("api").repository == task.repository);
}

TEST_CASE_FIXTURE(Project, "a check gives its verdict, the row keeps it, and a failure can go to the agent") {
    const auto task = start_task("Go", {"--name", "api"});
    REQUIRE(is_asked("api", {"Go"}));
    expect_error({"check", "api"}, ExitCode::bad_usage, "has no check");
    constexpr auto settings =
        R"({"check": ["sh", "-c", "printf '1%%\\r\\033[31m%s\\033[m\\n\\033]0;x' $MUNTIN_BRANCH; test -e good"]})";
    scratch.write("app/muntin.json", settings);
    expect_error({"check", "api"}, ExitCode::refused, "muntin config trust");
    trust_project(settings);
    // The agent can write this copy.
    scratch.write("app.worktrees/api/muntin.json", R"({"check": ["true"]})");

    const auto failed = attempt({"check", "api", "--ask-agent"});
    CHECK(failed.exit_code == 1);
    CHECK(failed.output == "api\n" + printable("\x1b]0;x") + "\napi: the check failed with exit code 1\n");
    CHECK(status("api").check == CheckState::failed);
    REQUIRE(eventually([&] { return prompts_of("api").size() == 2; }));
    CHECK(contains(prompts_of("api").back(), "failed with exit code 1"));
    CHECK(contains(prompts_of("api").back(), "\n    api\n"));

    scratch.write("app.worktrees/api/good", "");
    CHECK(json({"check", "api"}).at("passed") == true);
    run({"runtime", "stop"});
    CHECK(status("api").check == CheckState::passed);
}

TEST_CASE_FIXTURE(Project, "a pass is not shown for files that changed while the check ran") {
    start_task("Go", {"--name", "api"});
    trust_project(R"({"check": ["sh", "-c", "echo late >file"]})");
    run({"check", "api"});
    CHECK(eventually([&] { return !status("api").check; }));
    run({"check", "api"});
    CHECK(eventually([&] { return status("api").check == CheckState::passed; }));
}

TEST_CASE_FIXTURE(Project, "a check that is interrupted ends, and no longer shows as running") {
    start_task("Go", {"--name", "api"});
    trust_project(R"({"check": ["sh", "-c", "echo $$ >~/pid; exec sleep 600"]})");
    const Process checker({muntin::test::muntin({"check", "api"}), environment, scratch.path()});
    REQUIRE(eventually([&] { return file("pid").ends_with('\n'); }));
    CHECK(status("api").check == CheckState::running);
    ::kill(checker.pid(), SIGINT);
    CHECK(eventually([&] { return !status("api").check; }));
    CHECK(eventually([&] { return process_arguments(std::stoi(file("pid"))).empty(); }));
}

TEST_CASE_FIXTURE(Project, "over MCP a task is started and checked with drive access, and not with less") {
    trust_project(R"({"check": ["false"]})");
    const auto call = [&](const std::string& access, const std::string& tool, const json::object& arguments) {
        const json::object request{{"jsonrpc", "2.0"},
                                   {"id", 1},
                                   {"method", "tools/call"},
                                   {"params", json::object{{"name", tool}, {"arguments", arguments}}}};
        return attempt({"mcp", "--access", access}, protocol::json_text(request) + '\n').output;
    };
    const json::object task{{"prompt", "Add VAT"}, {"cwd", "app"}, {"profile", json::array{"mock"}}};
    CHECK(contains(call("read", "task", task), "needs drive access"));
    CHECK(contains(call("drive", "task", task), R"("base":"main")"));
    CHECK(is_asked("add-vat", {"Add VAT"}));
    CHECK(contains(call("read", "check", {{"target", "add-vat"}}), "needs drive access"));
    CHECK(contains(call("drive", "check", {{"target", "add-vat"}}), R"("passed":false)"));
}
