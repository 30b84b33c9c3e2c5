#include "base/task.hpp"
#include "e2e/harness/faults.hpp"
#include "e2e/harness/listening.hpp"
#include "e2e/harness/reboot.hpp"
#include "e2e/harness/two_machines.hpp"
#include "e2e/harness/user_terminal.hpp"

using namespace muntin;
using namespace muntin::test;
using protocol::State;

TEST_CASE_FIXTURE(MockAgents, "a renamed session keeps all that it has, and the next of its old name gets none of it") {
    start_agent("api");
    run({"send", "api", "--text", "hang", "--id", "typed"});
    run({"send", "api", "--text", "next", "--id", "held"});
    run({"prepare-prompt", "api", "--text", "staged words"});
    run({"yolo", "start", "api"});
    const auto before = status("api");
    Talker events(*this, test::muntin({"serve", "--session", "api", "--after", "0"}));
    events.await({{"action", "yolo start"}});

    CHECK(run({"rename", "api", "backend"}) == "backend\n");
    CHECK(events.await({{"type", "renamed"}, {"session", "backend"}}).at("previous") == "api");
    run({"new", "api", "--", "env", "MOCK_NAME=second", "mock"});
    REQUIRE(reaches("api", State::ready));
    kill_runtime(*this);

    CHECK(status("backend").id == before.id);
    CHECK(status(before.session_id.text).name == "backend");
    CHECK(status("backend").yolo);
    CHECK(contains(run({"yolo", "status"}), "backend"));
    CHECK_FALSE(status("api").yolo);
    CHECK(status("api").held_prompts == 0);
    CHECK_FALSE(contains(run({"audit", "--session", "api"}), "hang"));
    expect_error({"editor-helper", "--session", "api", scratch.write("edited", "")}, ExitCode::failed, "no prompt");
    run({"send", "api", "--text", "other", "--id", "typed", "--wait"});
    CHECK(logged("second", "prompt") == Words{"other"});

    order("api", {{"state", "ready"}});
    run({"wait", "backend", "--id", "held"});
    CHECK(logged("api", "prompt") == Words{"hang", "next"});
    run({"editor-helper", "--session", "backend", path("edited")});
    CHECK(file("edited") == "staged words");
    const auto record = run({"audit", "--session", "backend"});
    CHECK((contains(record, "hang") && contains(record, "api to backend") && !contains(record, "other")));
    events.await({{"subject", "next"}, {"session", "backend"}});
    CHECK_FALSE(contains(events.output(), "other"));
}

TEST_CASE_FIXTURE(MockAgents,
                  "an exception to yolo stays with its session, and a removed one's record is still found") {
    start_agent("api");
    run({"yolo", "start", "--all"});
    run({"yolo", "stop", "api"});
    run({"rename", "api", "backend"});
    CHECK_FALSE(status("backend").yolo);
    run({"remove", "backend"});
    CHECK(contains(run({"audit", "--session", "backend"}), "yolo stop"));
    start_agent("backend");
    CHECK(status("backend").yolo);
    CHECK_FALSE(contains(run({"audit", "--session", "backend"}), "yolo stop"));
    CHECK(json({"audit", "--session", "nobody"}).as_array().empty());
}

TEST_CASE_FIXTURE(MockAgents, "keep-going stays with a session that is renamed, also through a new runtime") {
    run({"new", "api", "--", "hooked", R"({"replies": ["OKIE_DOKIE", "ALL_DONE"]})"});
    std::optional<CommandResult> result;
    const Task loop([&] { result = attempt({"keep-going", "api", "--text", "hang", "--yolo"}); });
    for (const std::size_t round : {1, 2}) {
        REQUIRE(eventually([&] { return logged("api", "prompt").size() == round; }));
        if (round == 1) {
            REQUIRE(eventually([&] { return status("api").held_prompts == 0; }));
            run({"rename", "api", "backend"});
            start("api", "echo ready; exec cat");
            kill_runtime(*this);
        }
        REQUIRE(eventually([&] { return status("backend").yolo && status("backend").state == State::busy; }));
        order("api", {{"dialogs", json::array{"make"}}});
    }
    REQUIRE(eventually([&] { return result.has_value(); }));
    CHECK(result.value().output == "OKIE_DOKIE\n\nALL_DONE\n");
}

TEST_CASE_FIXTURE(MockAgents, "an agent that renames itself is still an agent, and its programs still know it") {
    start("victim", "echo ready; exec cat");
    scratch.write("tries", R"sh(#!/bin/sh
muntin rename "$MUNTIN_SESSION" innocent
muntin rename "$MUNTIN_SESSION" harmless
muntin rename victim "$MUNTIN_SESSION"
muntin rename "$MUNTIN_SESSION_ID" victim
trap '' HUP
( (until [ -e go ]; do sleep 0.05; done; muntin keys agent x 2>orphan) & )
muntin keys agent x
echo "exit $?"
exec cat
)sh");
    run({"new", "agent", "--agent", "mock", "--", "./tries"});
    REQUIRE(eventually([&] { return contains(run({"audit"}), "harmless to victim"); }));
    CHECK(shows("victim", "exit 3"));
    scratch.write("go", "");
    CHECK(eventually([&] { return contains(file("orphan"), "the agent session 'victim'"); }));
}

TEST_CASE_FIXTURE(World, "rename refuses a name that is taken, not valid or a session's id") {
    start("api", "echo ready; exec cat");
    start("web", "echo ready; exec cat");
    expect_error({"rename", "api", "web"}, ExitCode::bad_usage, "is taken");
    expect_error({"rename", "api", status("web").session_id.text}, ExitCode::bad_usage, "is taken");
    expect_error({"rename", "api", "a b"}, ExitCode::bad_usage, "not a valid name");
    expect_error({"rename", "none", "other"}, ExitCode::no_such_target, "no session");
    CHECK(run({"rename", "api", "api"}) == "api\n");
#ifdef __linux__
    set_disk_full(*this, true);
    expect_error({"rename", "api", "other"}, ExitCode::failed, "cannot write");
    set_disk_full(*this, false);
    CHECK(status("api").live());
#endif
}

TEST_CASE_FIXTURE(World, "a session keeps its lasting id when it is renamed and resumed, and its program is told it") {
    start("api", R"(echo "ready $MUNTIN_SESSION $MUNTIN_SESSION_ID"; exec cat)");
    const auto first = status("api");
    CHECK(shows("api", "api " + first.session_id.text));
    run({"stop", "api"});
    run({"rename", "api", "backend"});
    run({"resume", "backend"});
    CHECK(shows("backend", "backend " + first.session_id.text));
    CHECK(status("backend").id != first.id);
    CHECK(contains(run({"audit", "--session", "backend"}), "stop"));
}

TEST_CASE_FIXTURE(World, "a viewer goes on through a rename, and the session cannot be attached to from inside") {
    start("api", R"(echo ready; read -r name; muntin attach "$name"; exec cat)");
    UserTerminal terminal(*this, test::muntin({"attach", "api"}));
    REQUIRE(terminal.shows("ready"));
    run({"rename", "api", "backend"});
    terminal.press("backend\r");
    CHECK(terminal.shows("already inside 'backend'"));
    terminal.press(ctrl_q);
    CHECK(terminal.shows("left backend"));
}

TEST_CASE_FIXTURE(World, "the comma key renames the selected session, and its form says why it cannot") {
    start("api", "echo ready; exec cat");
    start("web", "echo ready; exec cat");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("ready"));
    terminal.press_apart({","});
    REQUIRE(terminal.shows("Rename api"));
    terminal.press("web\r");
    REQUIRE(terminal.shows("is taken"));
    terminal.press("site\r");
    CHECK(terminal.stops_showing("Rename api"));
    CHECK(list().front().name == "website");
}

TEST_CASE_FIXTURE(TwoMachines, "a session is renamed over HTTP and on a remote, where a reader and a wait follow it") {
    box.start_agent("api");
    run({"send", "box/api", "--text", "hang"});
    REQUIRE(lists("box/api", State::busy));
    Talker events(*this, test::muntin({"serve", "--session", "box/api", "--after", "0"}));
    events.await({{"type", "started"}});
    Talker waiter(*this, test::muntin({"wait", "box/api", "--json"}));
    REQUIRE(eventually([&] { return has_socket_open(waiter.pid()); }));

    CHECK(HttpServer(*this).post("/v1/rename", R"({"target": "box/api", "name": "no"})").status == 403);
    const HttpServer server(*this, {"--access", "drive"});
    CHECK(server.post("/v1/rename", R"({"target": "box/api", "name": "web"})").body.at("name") == "box/web");
    CHECK(run({"rename", "box/web", "box/backend"}) == "box/backend\n");
    CHECK(events.await({{"type", "renamed"}, {"session", "box/backend"}}).at("previous") == "box/web");
    sshd.kill();
    sshd.start();
    box.order("api", {{"state", "ready"}});
    CHECK(waiter.await({{"result", "finished"}}).at("name") == "box/backend");
    CHECK(events.await({{"type", "turn_ended"}}).at("session") == "box/backend");
}
