#include "base/process_table.hpp"
#include "base/scope_exit.hpp"
#include "e2e/harness/faults.hpp"
#include "e2e/harness/running.hpp"
#include "e2e/harness/two_machines.hpp"
#include "support/tmux_server.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

using namespace muntin;
using namespace muntin::test;

namespace {

// Runs `approve` while the process is suspended, and swaps the dialog before it goes on.
void expect_swap_to_be_refused(const World& caller, const std::string& target, const MockAgents& machine, pid_t slow) {
    ::kill(slow, SIGSTOP);
    const ScopeExit in_any_case([slow] { ::kill(slow, SIGCONT); });
    const Running approving(caller, {"approve", target});
    const auto has_begun = [&](const ProcessInfo& process) {
        return process.parent == ::getpid() && std::ranges::count(process_arguments(process.pid), "approve") > 0 &&
               has_socket_open(process.pid);
    };
    REQUIRE(eventually([&] { return std::ranges::any_of(all_processes(), has_begun); }));
    machine.order("api", {{"dialogs", json::array{"rm -rf build"}}});
    REQUIRE(eventually([&] { return machine.logged("api", "drawn").size() == 2; }));
    ::kill(slow, SIGCONT);
    // It may also have been judged by the dialog that had gone, which the host then refuses.
    CHECK(approving.await().exit_code == static_cast<int>(ExitCode::refused));
    CHECK(machine.file("api.keys").empty());
}

} // namespace

TEST_CASE_FIXTURE(MockAgents, "an answer that names no proposal is not given to one that opened after it began") {
    start_agent("api");
    ask("api", {"ls"});
    expect_swap_to_be_refused(*this, "api", *this, runtime_pid());
    run({"approve", "api"});
    CHECK(logged("api", "answer") == Words{"yes rm -rf build"});
}

TEST_CASE_FIXTURE(TwoMachines, "an answer that is slow to reach a remote is not given to a later proposal") {
    start_agent("box/api");
    box.ask("api", {"ls"});
    expect_swap_to_be_refused(*this, "box/api", box, runtime_pid());
    CHECK(eventually([&] { return attempt({"approve", "box/api"}).exit_code == 0; }));
}

TEST_CASE_FIXTURE(MockAgents, "an answer works on a dialog that its own runtime is the first to see") {
    start_agent("api");
    ask("api", {"ls"});
    run({"runtime", "stop"});
    run({"approve", "api"});
    CHECK(logged("api", "answer") == Words{"yes ls"});
}

TEST_CASE_FIXTURE(MockAgents, "a new runtime gives no answer to a dialog that replaced the one last proposed") {
    start_agent("api");
    ask("api", {"ls"});
    run({"runtime", "stop"});
    order("api", {{"dialogs", json::array{"rm -rf build"}}});
    REQUIRE(eventually([&] { return logged("api", "drawn").size() == 2; }));
    expect_error({"approve", "api"}, ExitCode::refused, "opened after this command began");
    run({"approve", "api"});
    CHECK(logged("api", "answer") == Words{"yes rm -rf build"});
}

TEST_CASE_FIXTURE(MockAgents, "nothing is typed at a suspended agent") {
    start_agent("api");
    ask("api", {"ls", "rm -rf build"});
    const pid_t agent = status("api").pid.value();
    ::kill(agent, SIGSTOP);
    expect_error({"approve", "api"}, ExitCode::refused, "suspended");
    ::kill(agent, SIGCONT);
    run({"approve", "api"});
    CHECK(logged("api", "answer") == Words{"yes ls"});
}

TEST_CASE_FIXTURE(MockAgents, "no second answer is typed while the agent may not have dealt with an earlier key") {
    // It reads the first key, and then reads and draws nothing for longer than the test lasts.
    const auto setup = protocol::json_text(json::object{{"slow_answer", 600}, {"dialogs", {"ls", "rm -rf build"}}});
    std::optional<TmuxServer> tmux;
    const auto in_a_pane = [&] {
        tmux.emplace(scratch,
                     TmuxServer::Options{.command = {"sh", "-c", "cd; MOCK_NAME=api exec mock \"$0\"", setup}});
        run({"adopt", "%0", "--name", "api"});
    };
    const auto approve_once = [&] {
        REQUIRE(reaches("api", protocol::State::blocked));
        expect_error({"approve", "api"}, ExitCode::failed, "uncertain");
    };
    SUBCASE("an answer, and then a new runtime") {
        run({"new", "api", "--", "mock", setup});
        approve_once();
        run({"runtime", "stop"});
    }
    SUBCASE("a rule's answer") {
        configure(R"({"rules": [{"action": "allow", "match": "ls"}]})");
        run({"new", "api", "--", "mock", setup});
        expect_error({"wait", "api"}, ExitCode::needs_operator, "is waiting");
    }
    SUBCASE("an answer in an adopted pane") {
        in_a_pane();
        approve_once();
    }
    SUBCASE("an answer in an adopted pane, and then a new runtime") {
        in_a_pane();
        approve_once();
        run({"runtime", "stop"});
        REQUIRE(reaches("api", protocol::State::blocked));
    }
    SUBCASE("keys that a person pressed") {
        SUBCASE("in a session") {
            run({"new", "api", "--", "mock", setup});
        }
        SUBCASE("in an adopted pane") {
            in_a_pane();
        }
        REQUIRE(reaches("api", protocol::State::blocked));
        run({"keys", "api", "1"});
        REQUIRE(eventually([&] { return file("api.keys") == "1"; }));
    }
    SUBCASE("keys typed straight into an adopted pane, of which one is unread") {
        in_a_pane();
        REQUIRE(reaches("api", protocol::State::blocked));
        tmux->run({"send-keys", "-t", "%0", "1"});
        REQUIRE(eventually([&] { return file("api.keys") == "1"; }));
        tmux->run({"send-keys", "-t", "%0", "x"});
    }
    expect_error({"approve", "api"}, ExitCode::refused, "has not been seen to read");
    CHECK(logged("api", "answer") == Words{"yes ls"});
}

TEST_CASE_FIXTURE(MockAgents, "a person's key that the agent has passed over does not keep an answer away") {
    start_agent("api");
    ask("api", {"ls"});
    run({"keys", "api", "x"});
    run({"approve", "api"});
    CHECK(file("api.keys").ends_with("x1"));
    CHECK(logged("api", "answer") == Words{"yes ls"});
}

TEST_CASE_FIXTURE(MockAgents, "an agent that has drawn again after dropping an answer can be answered again") {
    start_agent("api", {{"stuck", true}});
    ask("api", {"ls"});
    expect_error({"approve", "api"}, ExitCode::failed, "uncertain");
    order("api", {{"stuck", false}});
    run({"approve", "api"});
    CHECK(file("api.keys") == "11");
}
