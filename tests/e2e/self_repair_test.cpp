#include "base/process_table.hpp"
#include "e2e/harness/faults.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "e2e/harness/user_terminal.hpp"
#include "support/locations.hpp"
#include "support/tmux_server.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::test;
namespace fs = std::filesystem;

TEST_CASE_FIXTURE(MockAgents,
                  "after an upgrade that removes the old folder, hooks, the standby and a dashboard go on") {
    const auto install_version = [&](const std::string& folder) {
        fs::create_directory(path(folder));
        fs::copy_file(built_program("muntin"), path(folder) / "muntin");
        fs::remove(path("bin/muntin"));
        fs::create_symlink(path(folder) / "muntin", path("bin/muntin"));
    };
    configure(R"({"rules": [{"action": "allow", "match": "ls"}]})");
    install_version("1");
    run({"new", "api", "--", "hooked"});
    REQUIRE(reaches("api", protocol::State::ready));
    run({"new", "ended", "--", "sh", "-c", "echo run >>runs"});
    REQUIRE(ends("ended"));
    UserTerminal dashboard(*this, Words{"muntin"});
    REQUIRE(dashboard.shows("ended"));
    install_version("2");
    fs::remove_all(path("1"));

    dashboard.press("j");
    REQUIRE(dashboard.shows("resume"));
    dashboard.press("r");
    CHECK(eventually([&] { return file("runs") == "run\nrun\n"; }));
    ::kill(dashboard.pid(), SIGKILL);

    run({"send", "api", "--text", "ask ls", "--wait"});
    CHECK(logged("api", "hook").size() == 1);

    run({"send", "api", "--text", "hang"});
    run({"send", "api", "--text", "held"});
    ::kill(runtime_pid(), SIGKILL);
    order("api", {{"state", "ready"}});
    CHECK(eventually([&] { return logged("api", "prompt").back() == "held"; }));
}

TEST_CASE_FIXTURE(MockAgents, "the standby runs the muntin on PATH if the runtime's own file has gone") {
    fs::create_directory(path("old"));
    fs::copy_file(built_program("muntin"), path("old/muntin"));
    REQUIRE(
        run_command({{path("old/muntin"), "new", "other", "--", "cat"}, "", environment, scratch.path()}).exit_code ==
        0);
    REQUIRE(process_arguments(runtime_pid()).at(0) == fs::canonical(path("old/muntin")));
    start_agent("api");
    fs::remove_all(path("old"));

    run({"send", "api", "--text", "hang"});
    run({"send", "api", "--text", "held"});
    ::kill(runtime_pid(), SIGKILL);
    order("api", {{"state", "ready"}});
    CHECK(eventually([&] { return logged("api", "prompt") == Words{"hang", "held"}; }));
}

TEST_CASE_FIXTURE(MockAgents, "a runtime and a host whose sockets are deleted make them again") {
    start_agent("api");
    const auto before = status("api");
    const pid_t runtime = runtime_pid();
    const auto host_socket = path("muntin/state/hosts") / (before.id + ".sock");
    REQUIRE(fs::remove(path("muntin/state/runtime.sock")));
    CHECK(runtime_pid() == runtime);

    REQUIRE(fs::remove(host_socket));
    CHECK(UserTerminal(*this, Words{"muntin", "attach", "api"}).shows("mock>"));

    run({"runtime", "stop"});
    REQUIRE(fs::remove(host_socket));
    run({"send", "api", "--text", "hello", "--wait"});
    CHECK(status("api").pid == before.pid);
}

TEST_CASE_FIXTURE(World, "an adopted session ends when tmux dies between a listing and a capture") {
    const TmuxServer tmux(scratch);
    // Once the file `armed` is there, the server is killed on the way to the next capture.
    scratch.write("bin/tmux", "#!/bin/sh\ncase \"$*\" in *capture-pane*) [ ! -e " + shell_line({path("armed")}) +
                                  " ] || { kill -9 " + std::to_string(tmux.pid()) + "; sleep 0.2; } ;; esac\nexec " +
                                  shell_line({find_program("tmux", own_environment()).value()}) + " \"$@\"\n");
    run({"adopt", "%0", "--name", "api"});
    REQUIRE(status("api").live());
    scratch.write("armed", "");
    CHECK(ends("api"));
}

TEST_CASE_FIXTURE(World, "stop ends a job that ignores the hang-up, and spares a daemon") {
    scratch.write("job", "#!/bin/sh\ntrap '' HUP INT; echo $$ >$1; exec sleep 600\n");
    start("api", "set -m; ./job job.pid & python3 -c 'import subprocess as s; "
                 "s.Popen([\"./job\", \"daemon.pid\"], start_new_session=True)'; echo ready; exec cat");
    REQUIRE(eventually([&] { return !file("job.pid").empty() && !file("daemon.pid").empty(); }));
    run({"stop", "api"});
    CHECK_FALSE(process_info(std::stoi(file("job.pid"))));
    CHECK(::kill(std::stoi(file("daemon.pid")), SIGKILL) == 0);
}
