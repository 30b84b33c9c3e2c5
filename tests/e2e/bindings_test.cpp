#include "e2e/harness/mock_agents.hpp"
#include "e2e/harness/user_terminal.hpp"
#include "support/tmux_server.hpp"

using namespace muntin;
using namespace muntin::test;

TEST_CASE_FIXTURE(MockAgents,
                  "the printed tmux bindings start an agent, jump to it, show the summary and open a popup") {
    const auto folder = scratch.write("it's a \"dir\"; #(touch pwned) $$ 日本/file", "").parent_path();
    const TmuxServer tmux(scratch, {{200, 50}, {"/bin/sh", "-c", R"(cd "$0" && echo there && exec cat)", folder}});
    UserTerminal person(*this, tmux.client({"attach-session"}), {200, 50});
    REQUIRE(person.shows("there"));
    tmux.run({"source-file", scratch.write("bindings.conf", run({"bindings", "tmux"})), ";", "set", "-g", "status",
              "on", ";", "set", "-g", "status-interval", "1", ";", "set", "-g", "assume-paste-time", "0"});
    configure(R"({"profiles": {"mock": {}}})");

    person.press("\002A");
    REQUIRE(person.shows("mock>"));
    CHECK(status("mock").cwd == folder);
    CHECK(attempt({"send", "mock", "--text", "ask ls", "--wait"}).exit_code == 6);
    CHECK(person.shows("1 waiting"));

    tmux.run({"select-pane", "-t", "%0"});
    person.press("\002J");
    CHECK(eventually([&] { return status("mock").focused; }));
    person.press("\002V");
    CHECK(person.shows("PROPOSALS"));
    person.press("q");
    CHECK(person.stops_showing("PROPOSALS"));
    CHECK_FALSE(std::filesystem::exists(path("pwned")));
}
