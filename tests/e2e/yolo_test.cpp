#include "base/format.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "e2e/harness/reboot.hpp"
#include "support/tmux_server.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::test;
using protocol::State;

namespace {

struct Yolo : MockAgents {
    void start_in(const std::string& name, const std::string& folder) const {
        run({"new", name, "--cwd", folder, "--", "mock"});
        REQUIRE(reaches(name, State::ready));
    }

    void git(const Words& arguments) const {
        Words command{"git", "-c", "user.name=test", "-c", "user.email=test@example.org"};
        command.insert(command.end(), arguments.begin(), arguments.end());
        REQUIRE(run_command({command, "", environment, scratch.path()}).exit_code == 0);
    }

    Words covered() const { return protocol::Fields(json({"yolo", "status"})).texts("sessions"); }

    int outcome_of(const std::string& name, const std::string& command) const {
        return attempt({"send", name, "--text", "ask " + command, "--wait", "--timeout", "30"}).exit_code;
    }
};

constexpr int needs_operator = static_cast<int>(ExitCode::needs_operator);

} // namespace

TEST_CASE_FIXTURE(Yolo, "yolo allows once what no rule stops, and the record says so") {
    configure(R"({"rules": [{"action": "deny", "match": "git push.*"}, {"action": "ask", "match": "make deploy"},
                            {"action": "allow", "match": "ls"}]})");
    start_agent("api");
    start_agent("other");
    ask("api", {"make"});
    CHECK(run({"yolo", "status"}) == "off\n");
    CHECK(run({"yolo", "start", "api"}) == "on  session api\ncovers api\n");
    run({"wait", "api", "--timeout", "30"});
    CHECK(status("api").yolo);
    CHECK(outcome_of("api", "ls then git push then make test") == 0);
    CHECK(logged("api", "answer") == Words{"yes make", "yes ls", "no git push", "yes make test"});

    for (const std::string command : {"git status && rm -rf x", "make deploy", "echo $(sudo id)", "echo 1 >/etc/x"}) {
        CAPTURE(command);
        CHECK(outcome_of("api", command) == needs_operator);
        CHECK(contains(run({"explain", "api"}), "ask: "));
        run({"reject", "api"});
    }
    CHECK(outcome_of("other", "make") == needs_operator);

    std::vector<std::string> actions;
    const auto record = json({"audit", "--since", "1h", "--session", "api"});
    for (const auto& entry : record.as_array()) {
        const protocol::Fields fields(entry);
        if (fields.find("rule") || fields.text("action") == "yolo start")
            actions.push_back(formatted("{} {}", fields.required_text("actor"), fields.required_text("action")));
    }
    CHECK(actions == Words{"cli yolo start", "yolo approve", "rule approve", "rule reject", "yolo approve"});
}

TEST_CASE_FIXTURE(Yolo, "behind a wrapper yolo allows no command, and the rules of the session's own config do") {
    const std::string profiles = R"("profiles": {"boxed": {"agent": "mock", "command": "mock", "wrap": ["env"]}})";
    configure('{' + profiles + '}');
    const auto own = scratch.write(
        "boxed.json", '{' + profiles + R"(, "rules": [{"action": "allow", "tool": "command", "match": ".*"}]})");
    run({"new", "plain", "--profile", "boxed"});
    run({"--config", own, "new", "trusted", "--profile", "boxed"});
    run({"yolo", "start", "plain"});
    for (const auto* name : {"plain", "trusted"})
        REQUIRE(reaches(name, State::ready));
    CHECK(outcome_of("plain", "make") == needs_operator);
    CHECK(contains(run({"explain", "plain"}), "yolo cannot see behind"));
    CHECK(outcome_of("trusted", "make") == 0);
    CHECK(outcome_of("trusted", "sudo make") == needs_operator);
}

TEST_CASE_FIXTURE(Yolo, "yolo never answers trust or a survey, nor anything while the config is wrong") {
    start_agent("api");
    run({"yolo", "start", "--all"});
    for (const std::string dialog : {"trust", "survey"}) {
        ask("api", {dialog});
        CHECK(attempt({"wait", "api"}).exit_code == needs_operator);
        run({"reject", "api"});
        REQUIRE(reaches("api", State::ready));
    }
    configure(R"({"rules": [{"action": "deny", "match": "make"},)");
    CHECK(outcome_of("api", "make") == needs_operator);
    CHECK(contains(run({"explain", "api"}), "while the config is wrong"));
}

TEST_CASE_FIXTURE(Yolo, "yolo outlives the runtime, but not its time or its session") {
    start_agent("api");
    start_agent("brief");
    run({"yolo", "start", "api", "--for", "8h"});
    ::kill(runtime_pid(), SIGKILL);
    CHECK(eventually([&] { return contains(attempt({"yolo", "status", "api"}).output, "on  session api  until 2"); }));
    CHECK(outcome_of("api", "make") == 0);

    run({"yolo", "start", "brief", "--for", "1s"});
    CHECK(eventually([&] { return !status("brief").yolo; }));
    CHECK(outcome_of("brief", "make") == needs_operator);
    CHECK(contains(run({"audit"}), "its time ran out"));

    run({"remove", "api"});
    start_agent("api");
    CHECK(outcome_of("api", "make") == needs_operator);
    CHECK(run({"yolo", "status"}) == "off\n");
}

TEST_CASE_FIXTURE(Yolo, "a workspace is a repository with its worktrees, and the narrowest order decides") {
    git({"init", "-q", "app"});
    git({"-C", "app", "commit", "-q", "--allow-empty", "-m", "first"});
    git({"-C", "app", "worktree", "add", "-q", "../elsewhere"});
    git({"init", "-q", "app/vendored"});
    std::filesystem::create_directory(path("app/src"));
    std::filesystem::copy(path("elsewhere"), path("copy"));
    start_in("main", "app/src");
    start_in("nested", "app/vendored");
    start_in("copy", "copy");
    run({"yolo", "start", "--workspace", "app/src"});
    start_in("tree", "elsewhere");
    CHECK(covered() == Words{"main", "tree"});
    CHECK(status("tree").yolo);
    CHECK(outcome_of("tree", "make") == 0);

    run({"yolo", "stop", "tree"});
    CHECK(outcome_of("tree", "make") == needs_operator);
    run({"yolo", "start", "--all"});
    CHECK(covered() == Words{"main", "nested", "copy"});
    run({"yolo", "stop", "--workspace", "elsewhere"});
    CHECK(covered() == Words{"nested", "copy"});
    run({"yolo", "start", "main"});
    CHECK(covered() == Words{"main", "nested", "copy"});
    CHECK(run({"yolo", "stop", "--all"}) == "off\n");
    CHECK(!status("main").yolo);
}

TEST_CASE_FIXTURE(Yolo, "a session that was taken out of yolo stays out after a resume, or a spell of it") {
    start_agent("api");
    run({"yolo", "start", "--all"});
    run({"yolo", "stop", "api"});
    run({"stop", "api"});
    run({"yolo", "start", "--all", "--for", "8h"});
    run({"resume", "api"});
    CHECK(covered().empty());
    CHECK(contains(run({"yolo", "start", "api", "--for", "2s"}), "covers api"));
    CHECK(eventually([&] { return covered().empty(); }));
    run({"yolo", "start", "api"});
    CHECK(covered() == Words{"api"});
}

TEST_CASE_FIXTURE(Yolo, "yolo for a pane adopts it, and yolo for all leaves other panes alone") {
    const TmuxServer tmux(scratch, {});
    for (const auto* name : {"MOCK_NAME=one", "MOCK_NAME=two"})
        tmux.run({"new-window", "-d", "-c", scratch.path(), "env", name, "mock"});
    REQUIRE(reaches("%1", State::ready));
    REQUIRE(reaches("%2", State::ready));
    run({"yolo", "start", "--all"});
    run({"yolo", "start", "%1"});
    CHECK(covered() == Words{"mock"});
    CHECK(outcome_of("%1", "make") == 0);
    CHECK(outcome_of("%2", "make") == needs_operator);
}

TEST_CASE_FIXTURE(Yolo, "a mistaken yolo order says what is wrong, and turns nothing on") {
    start_agent("api");
    expect_error({"yolo", "start"}, ExitCode::bad_usage, "say where");
    expect_error({"yolo", "on", "api"}, ExitCode::bad_usage, "none of: start, stop, status");
    expect_error({"yolo", "start", "api", "--all"}, ExitCode::bad_usage, "choose one");
    expect_error({"yolo", "start", "api", "--for", "8"}, ExitCode::bad_usage, "span of time");
    expect_error({"yolo", "start", "api", "--for", "999999999d"}, ExitCode::bad_usage, "365d");
    expect_error({"yolo", "start", "--workspace", "nowhere"}, ExitCode::bad_usage, "nowhere");
    expect_error({"yolo", "start", "--workspace", ""}, ExitCode::bad_usage, "path of a folder");
    expect_error({"yolo", "start", "ap"}, ExitCode::no_such_target, "ap");
    CHECK(covered().empty());
}

TEST_CASE_FIXTURE(Yolo, "yolo allows nothing once a session's own config has gone, with its rules") {
    scratch.write("strict.json", R"({"rules": [{"action": "deny", "match": "make"}]})");
    run({"--config", "strict.json", "new", "api", "--", "mock"});
    run({"yolo", "start", "api"});
    std::filesystem::remove(path("strict.json"));
    CHECK(outcome_of("api", "ls") == needs_operator);
}

TEST_CASE_FIXTURE(Yolo, "a new runtime knows that a config which has gone had rules, until an empty one is left") {
    const auto config = path("muntin/config.json");
    configure(R"({"rules": [{"action": "deny", "match": "make"}]})");
    start_agent("api");
    run({"yolo", "start", "api"});
    std::filesystem::remove(config);
    SUBCASE("after a stop") {
        run({"runtime", "stop"});
    }
    SUBCASE("after a kill") {
        kill_runtime(*this);
    }
    REQUIRE(reaches("api", State::ready));
    REQUIRE(outcome_of("api", "make") == needs_operator);
    // The proposal itself keeps the reason for which it was left.
    const auto ruling = [&] { return protocol::json_text(json({"explain", "api"}).at("evidence")); };
    CHECK(contains(ruling(), "had rules, and has gone"));

    write_file(config, "");
    CHECK(!contains(ruling(), "has gone"));
    CHECK(eventually([&] { return !contains(ruling(), "had rules"); }));
    run({"reject", "api"});
    std::filesystem::remove(config);
    run({"runtime", "stop"});
    REQUIRE(reaches("api", State::ready));
    CHECK(outcome_of("api", "make") == 0);
    CHECK(logged("api", "answer") == Words{"no make", "yes make"});
}

TEST_CASE_FIXTURE(Yolo, "the yolo mark says what yolo does, also after a --no-yolo turn") {
    start_agent("api");
    run({"yolo", "start", "api"});
    expect_error({"keep-going", "api", "--no-yolo", "--text", "ask make"}, ExitCode::needs_operator, "--no-yolo");
    CHECK(!status("api").yolo);
    run({"approve", "api"});
    run({"wait", "api", "--timeout", "30"});
    CHECK(eventually([&] { return status("api").yolo; }));
    CHECK(outcome_of("api", "make") == 0);
}

TEST_CASE_FIXTURE(Yolo, "the user is called to just those requests that the rules leave, and is told why") {
    configure(R"({"rules": [{"action": "deny", "match": "make clean"}, {"action": "ask", "match": "make deploy"}],
                  "notify": {"command": ["sh", "-c", "echo $MUNTIN_MESSAGE >> ~/calls"]}})");
    start_agent("api");
    run({"yolo", "start", "api"});
    CHECK(outcome_of("api", "make then make clean then make deploy") == needs_operator);
    CHECK(eventually([&] { return !file("calls").empty(); }));
    CHECK(file("calls") == "permission 'make deploy'\n");

    const auto session = status("api");
    CHECK(session.unread == 1);
    CHECK(contains(session.dialog.value().reason.value_or(""), "rules[1]"));
    CHECK(session.last_denial.value().subject == AgentText("make clean"));
    CHECK(session.last_denial.value().in_latest_turn);
    CHECK(contains(run({"proposals"}), "left for you: rules[1]"));
    CHECK(contains(run({"status", "api"}), "'make clean': rules[0]"));
    run({"yolo", "start", "--all"});
    run({"explain", "api"});
    CHECK(status("api").unread == 1);
}

TEST_CASE_FIXTURE(Yolo, "unattended yolo denies what it would ask, says so to the agent, and lists it") {
    start_agent("api");
    CHECK(run({"yolo", "start", "api", "--unattended"}) == "on  session api  unattended\ncovers api\n");
    ::kill(runtime_pid(), SIGKILL);
    REQUIRE(eventually([&] { return contains(attempt({"yolo", "status"}).output, "unattended"); }));
    CHECK(outcome_of("api", "sudo make @.env then make") == 0);
    run({"wait", "api", "--timeout", "30"});
    CHECK(logged("api", "answer") == Words{"no sudo make @.env", "yes make"});
    REQUIRE(logged("api", "prompt").size() == 2);
    run({"yolo", "stop", "api"});
    CHECK(contains(run({"yolo", "status", "api"}), "api  'sudo make @.env'  "));
    CHECK(contains(logged("api", "prompt").back(), "do not work round it"));
    CHECK(!contains(logged("api", "prompt").back(), "@.env"));
    expect_error({"yolo", "stop", "api", "--unattended"}, ExitCode::bad_usage, "only with start");
}

TEST_CASE_FIXTURE(Yolo,
                  "unattended yolo waits for a person after three denials in a turn, or a mistake in the config") {
    start_agent("api");
    run({"yolo", "start", "api", "--unattended"});
    CHECK(outcome_of("api", "sudo a then sudo b then make then sudo c then sudo d") == needs_operator);
    CHECK(logged("api", "answer") == Words{"no sudo a", "no sudo b", "yes make", "no sudo c"});
    CHECK(contains(status("api").dialog.value().reason.value_or(""), "3 steps have been denied"));
    run({"reject", "api"});
    run({"wait", "api", "--timeout", "30"});
    CHECK(outcome_of("api", "sudo e") == 0);
    run({"wait", "api", "--timeout", "30"});

    configure("{");
    CHECK(outcome_of("api", "sudo f") == needs_operator);
}

TEST_CASE_FIXTURE(Yolo, "a request is judged in its own folder, and an allowance for the session holds only there") {
    scratch.write("app/src/a", "");
    git({"init", "-q", "app"});
    run({"new", "api", "--cwd", "app", "--", "hooked"});
    REQUIRE(reaches("api", State::ready));
    const auto outcome_in = [&](const std::string& folder) {
        const json::object request{
            {"tool_name", "Bash"}, {"tool_input", {{"command", "echo x >a"}}}, {"cwd", path(folder).native()}};
        order("app/api", {{"request", request}});
        return outcome_of("api", "echo x >a");
    };
    CHECK(outcome_in("app") == needs_operator);
    run({"approve", "api", "--for-session"});
    CHECK(outcome_in("app") == 0);
    CHECK(outcome_in("app/src") == needs_operator);
    run({"yolo", "start", "api"});
    run({"wait", "api", "--timeout", "30"});
    CHECK(outcome_in("app/.git") == needs_operator);
    CHECK(contains(run({"proposals"}), "in: " + path("app/.git").native()));
}

TEST_CASE_FIXTURE(Yolo, "what is judged while git is slow is answered only if the request and yolo still hold") {
    git({"init", "-q"});
    scratch.write(".gitignore", "build\n");
    scratch.write("build/a.o", "");
    scratch.write("bin/git",
                  formatted("#!/bin/sh\ntouch ~/asked\nwhile [ -e ~/hold ]; do sleep 0.02; done\nexec {} \"$@\"\n",
                            find_program("git", own_environment()).value().native()));
    start_agent("api");
    const auto while_git_waits = [&](const Callback& meanwhile) {
        run({"yolo", "start", "api"});
        std::filesystem::remove(path("asked"));
        scratch.write("hold", "");
        const int unread = status("api").unread;
        ask("api", {"rm -rf build"});
        REQUIRE(eventually([&] { return std::filesystem::exists(path("asked")); }));
        CHECK(status("api").unread == unread);
        meanwhile();
        std::filesystem::remove(path("hold"));
        return attempt({"wait", "api", "--timeout", "30"}).exit_code;
    };

    CHECK(while_git_waits([&] { run({"yolo", "stop", "api"}); }) == needs_operator);
    CHECK(status("api").unread == 1);
    run({"reject", "api"});
    run({"wait", "api", "--timeout", "30"});
    CHECK(while_git_waits([&] {
              order("api", {{"dialogs", json::array{"sudo make"}}});
              CHECK(shows("api", "sudo make"));
          }) == needs_operator);
    run({"reject", "api"});
    run({"wait", "api", "--timeout", "30"});
    CHECK(while_git_waits([] {}) == 0);
    CHECK(logged("api", "answer") == Words{"no rm -rf build", "no sudo make", "yes rm -rf build"});
}
