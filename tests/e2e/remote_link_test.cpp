#include "base/format.hpp"
#include "base/process_table.hpp"
#include "base/task.hpp"
#include "e2e/harness/running.hpp"
#include "e2e/harness/two_machines.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::test;
using protocol::State;

TEST_CASE_FIXTURE(TwoMachines, "sshd is killed and restarted mid-turn, and the turn and the wait for it both go on") {
    start_agent("box/api");
    run({"send", "box/api", "--text", "hang", "--id", "long"});
    const auto pid = box.status("api").pid;
    const Running waiting(*this, {"wait", "box/api", "--id", "long"});
    sshd.kill();
    REQUIRE(lists("box/api", State::unreachable));
    CHECK(contains(attempt({"list"}).errors, "box is unreachable"));
    CHECK(run({"list", "--summary"}) == "0 live · 1 unreachable\n");
    expect_error({"send", "box/api", "--text", "never"}, ExitCode::failed, "Connection refused");
    expect_error({"wait", "box/api", "--timeout", "0.1"}, ExitCode::timed_out, "box is unreachable");
    CHECK(box.status("api").state == State::busy);

    box.order("api", {{"state", "ready"}});
    sshd.start();
    CHECK(waiting.await().output == "ready\n");
    CHECK(list().at(0).pid == pid);
    CHECK(box.logged("api", "prompt") == Words{"hang"});
}

TEST_CASE_FIXTURE(TwoMachines, "a prompt or an answer that a lost link cuts off is uncertain, and is never repeated") {
    start_agent("box/api", {{"silent_for", 60}});
    start_agent("box/web", {{"stuck", true}});
    box.ask("web", {"make"});
    const auto cut_off = [&](const Words& command, const std::string& keys, std::string_view last_key) {
        const Running running(*this, command);
        REQUIRE(eventually([&] { return box.file(keys).ends_with(last_key); }));
        sshd.kill();
        const auto result = running.await();
        CHECK(result.exit_code == 1);
        CHECK(protocol::parse_json(result.output).at("outcome") == "uncertain");
        sshd.start();
        return result.errors;
    };
    const auto advice = cut_off({"send", "box/api", "--text", "once", "--id", "a", "--json"}, "api.keys", "\r");
    CHECK(contains(advice, "again with --id a is safe"));
    cut_off({"approve", "box/web", "--json"}, "web.keys", "1");
    CHECK(status("box/web").live());
    CHECK(box.file("web.keys") == "1");
    CHECK(box.file("api.keys") == "\x1b[200~once\x1b[201~\r");
}

TEST_CASE_FIXTURE(TwoMachines, "either runtime may be killed, and a new one here remembers a remote that is away") {
    start_agent("box/api");
    ::kill(box.runtime_pid(), SIGKILL);
    box.order("api", {{"state", "busy"}});
    REQUIRE(lists("box/api", State::busy));
    CHECK(sshd.logins() == 1);

    sshd.kill();
    const auto runtime = runtime_pid();
    ::kill(runtime, SIGKILL);
    REQUIRE(eventually([&] { return !process_info(runtime); }));
    CHECK(list().at(0).state == State::unreachable);
    sshd.start();
    CHECK(status("box/api").state == State::busy);
}

TEST_CASE_FIXTURE(TwoMachines, "what keeps a link from being made is said in one line, and by doctor") {
    const auto expect = [&](std::string_view cause) {
        expect_error({"status", "box/api"}, ExitCode::failed, cause);
        CHECK(contains(run({"doctor"}), cause));
        CHECK(contains(attempt({"proposals"}).errors, cause));
    };
    const auto running = [&](const std::string& script) {
        box.scratch.write("bin/other", "#!/bin/sh\n" + script);
        configure(R"({"remotes": {"box": {"ssh": "box", "command": "other"}}})");
    };
    scratch.write("box.known", "");
    expect("Host key verification failed");
    sshd.introduce(scratch, "box");
    std::filesystem::remove(path("box.key"));
    expect("Permission denied (publickey)");
    sshd.introduce(scratch, "box");
    configure(R"({"remotes": {"box": {"ssh": "box", "command": "nowhere"}}})");
    expect("muntin was not found there");
    running("echo muntin-link 0.0; cat");
    expect("another version");
    running("echo 'This account is closed'");
    expect("after printing 'This account is closed'");

    running(R"(printf 'Welcome\033[2J'; exec muntin "$@")");
    expect_error({"status", "box/api"}, ExitCode::no_such_target, "box: there is no session");
    CHECK(contains(run({"doctor"}), R"(prints 'Welcome\x1b[2J', which is skipped)"));
}

TEST_CASE_FIXTURE(TwoMachines, "a runtime that is already running uses the ssh-agent of a later command") {
    std::filesystem::rename(path("box.key"), path("secret"));
    run({"runtime", "start"});
    expect_error({"new", "box/api"}, ExitCode::failed, "Permission denied");

    const Process agent({{"ssh-agent", "-D", "-a", path("agent.sock")}, environment});
    environment["SSH_AUTH_SOCK"] = path("agent.sock");
    REQUIRE(eventually([&] { return run_command({{"ssh-add", path("secret")}, "", environment}).exit_code == 0; }));
    CHECK(eventually([&] { return attempt({"list"}).errors.empty(); }));
    run({"new", "box/api"});
}
