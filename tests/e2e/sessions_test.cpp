#include "base/format.hpp"
#include "base/process_table.hpp"
#include "e2e/harness/viewing.hpp"

using namespace muntin;
using namespace muntin::test;
using protocol::State;

TEST_CASE_FIXTURE(World, "a session runs its command in its folder, and can be read and typed at") {
    scratch.write("my project/file", "");
    start("api", "echo ready in $PWD as $MUNTIN_SESSION; stty size; read line; echo got $line; read line; exit 3",
          {"--cwd", "my project", "--size", "100x30"});
    CHECK(shows("api", formatted("ready in {} as api\n30 100", path("my project").native())));
    const auto running = status("api");
    CHECK(running.state == State::running);
    CHECK(process_folder(running.pid.value()) == path("my project"));

    run({"keys", "api", "--literal", "[a,b]", "Enter"});
    run({"keys", "api", "Enter"});
    CHECK(shows("api", "got [a,b] Enter"));
    run({"keys", "api", "C-d"});
    REQUIRE(ends("api"));
    CHECK(status("api").exit_code == 3);
    CHECK(json({"status", "api"}).at("pid").is_null());
    CHECK(contains(run({"read", "api"}), "got [a,b] Enter"));
    expect_error({"keys", "api", "x"}, ExitCode::failed, "has ended");
}

TEST_CASE_FIXTURE(World, "a program that ends at once leaves its status, screen and history") {
    run({"new", "quick", "--", "sh", "-c", R"(seq 300; printf '\033[31mred\033[m'; kill -9 $$)"});
    REQUIRE(ends("quick"));
    run({"runtime", "stop"});
    CHECK(status("quick").exit_code == 137);
    CHECK(run({"read", "quick", "--history"}).starts_with("1\n2\n3\n"));
    CHECK(run({"read", "quick", "--ansi"}).ends_with("300\n\x1b[31mred\x1b[0m\n"));
}

TEST_CASE_FIXTURE(World, "sessions without a name are named after their program, and numbered") {
    CHECK(run({"new", "--", "cat"}) == "cat\n");
    CHECK(run({"new", "--", "/bin/cat"}) == "cat-2\n");
    CHECK(run({"new"}) == "shell\n");
    CHECK(run({"list", "--summary"}) == "3 live\n");
}

TEST_CASE_FIXTURE(World, "stop takes each step only if the last did not work") {
    const auto program = scratch.write("stubborn", R"(#!/usr/bin/env python3
import os, signal, sys
def step(name):
    print(name, file=open(sys.argv[1], "a"), flush=True)
    if name == sys.argv[1]:
        os._exit(0)
signal.signal(signal.SIGINT, lambda *_: step("interrupt"))
signal.signal(signal.SIGHUP, lambda *_: step("hang-up"))
print("ready")
while True:
    sys.stdin.readline() or step("end-of-input")
)");
    const auto steps_until = [&](const std::string& last) {
        start(last, formatted("exec {} {}", program.native(), last));
        run({"stop", last});
        CHECK(status(last).stopped);
        return file(last);
    };
    CHECK(steps_until("interrupt") == "interrupt\n");
    CHECK(steps_until("end-of-input") == "interrupt\nend-of-input\n");
    CHECK(steps_until("hang-up") == "interrupt\nend-of-input\nhang-up\n");
    CHECK(steps_until("kill") == "interrupt\nend-of-input\nhang-up\n");
    CHECK(status("kill").exit_code == 137);
}

TEST_CASE_FIXTURE(World, "archive hides a session and keeps its screen, and remove leaves nothing of it") {
    start("api", "echo ready; exec cat");
    const auto pid = status("api").pid.value();
    run({"archive", "api"});
    CHECK_FALSE(process_info(pid));
    CHECK(list().empty());
    CHECK(list({"--all"}).at(0).archived);
    CHECK(shows("api", "ready"));
    expect_error({"new", "api"}, ExitCode::bad_usage, "taken by an archived session");

    run({"remove", "api"});
    CHECK(list({"--all"}).empty());
    CHECK(std::filesystem::is_empty(path("muntin/state/hosts")));
}

TEST_CASE_FIXTURE(World, "a program sees the caller's environment, and nothing that names a terminal or an agent") {
    environment.insert({{"CLAUDECODE", "1"}, {"ITERM_SESSION_ID", "w0t0p0:AAAA"}, {"ONLY_FIRST", "1"}});
    start("first", "env >first.env; echo ready; exec cat");
    environment = scratch.environment();
    environment["PATH"] += ":/somewhere/new";
    environment.insert({{"TMUX", "/nowhere,1,0"}, {"TERM_PROGRAM", "WezTerm"}, {"ANTHROPIC_API_KEY", "dummy-key"}});
    start("second", "env >second.env; echo ready; exec cat");

    for (const auto* stale : {"CLAUDECODE", "ITERM_SESSION_ID", "TMUX=", "TERM_PROGRAM"})
        CHECK_FALSE(contains(file("first.env") + file("second.env"), stale));
    CHECK_FALSE(contains(file("second.env"), "ONLY_FIRST"));
    for (const auto* wanted : {":/somewhere/new\n", "dummy-key", "TERM=xterm-256color\n", "COLORTERM=truecolor\n"})
        CHECK(contains(file("second.env"), wanted));
    for (const auto& entry : std::filesystem::directory_iterator(path("muntin/state")))
        CHECK_FALSE((entry.is_regular_file() && contains(read_file(entry), "dummy-key")));
}

TEST_CASE_FIXTURE(World, "history reflows, with each line once and whole") {
    std::string expected;
    for (int number = 1; number <= 500; ++number)
        expected += formatted("{:03} {}\n", number, std::string(130, 'x'));
    scratch.write("lines", expected);
    start("long", "cat lines; printf ready; exec cat");
    for (const auto way : all_ways) {
        CAPTURE(way);
        Viewing viewing(*this, "long", way, {60, 20});
        viewing.resize({160, 20});
        CHECK(viewing.shows("500 " + std::string(130, 'x') + "\nready"));
        viewing.resize({60, 20});
        CHECK(run({"read", "long", "--history"}) == expected + "ready\n");
    }
}

TEST_CASE_FIXTURE(World, "the config gives profiles and the length of history") {
    scratch.write("muntin/work/file", "");
    configure(R"({"history_lines": 10, // comments are allowed
                  "profiles": {"greeter": {"command": ["sh", "-c", "seq 99; echo $WHO $0 $1 $PWD; cat"],
                                           "args": ["one"], "env": {"WHO": "hello"}, "cwd": "work"}}})");
    run({"new", "--profile", "greeter", "--size", "80x5", "--", "two"});
    CHECK(shows("greeter", "hello one two " + path("muntin/work").native()));
    CHECK(lines_of(run({"read", "greeter", "--history"})).size() == 14);
}

TEST_CASE_FIXTURE(World, "bad input gets one line with the cause, and harms no session") {
    start("api", "echo ready; exec cat");
    const auto before = list();
    scratch.write("file", "");
    scratch.write("broken", "#!/no/such/interpreter\n");
    expect_error({"new", "x", "--", "no-such-program"}, ExitCode::failed, "'no-such-program': it is not on PATH");
    expect_error({"new", "x", "--", "./broken"}, ExitCode::failed, "'./broken': No such file");
    expect_error({"new", "x", "--cwd", "nowhere"}, ExitCode::bad_usage, "'nowhere': No such file");
    expect_error({"new", "x", "--cwd", "file"}, ExitCode::bad_usage, "not a folder");
    expect_error({"new", "x", "--size", "0x0"}, ExitCode::bad_usage, "not a size");
    expect_error({"new", "x", "--profile", "nobody"}, ExitCode::bad_usage, "no profile 'nobody'");
    expect_error({"new", "x", "--agent", "nobody", "--", "cat"}, ExitCode::bad_usage, "'nobody'");
    expect_error({"new", "api"}, ExitCode::bad_usage, "'api' is taken");
    for (const auto& name : Words{"", "a b", "a/b", "%1", "0:1", "..", "a\x1b[2J", "a\nb", std::string(65, 'a')})
        expect_error({"new", name}, ExitCode::bad_usage, "not a valid name");
    expect_error({"status", "ap"}, ExitCode::no_such_target, "no session 'ap'");
    expect_error({"keys", "api", "a", "Entre"}, ExitCode::bad_usage, "'Entre' is not a key");
    expect_error({"lsit"}, ExitCode::bad_usage, "no command 'lsit'");
    expect_error({"list", "--frob"}, ExitCode::bad_usage, "--frob");
    expect_error({"--multiplexer", "screen", "list"}, ExitCode::bad_usage, "must be one of");
    expect_error({}, ExitCode::failed, "not a terminal");
    expect_error({"attach", "api"}, ExitCode::failed, "not a terminal");
    expect_error({"new", "x", "--attach"}, ExitCode::failed, "not a terminal");
    expect_error({"new", "x", "--split"}, ExitCode::failed, "not in a multiplexer");
    configure("{\"history_line\": 5}");
    expect_error({"new", "x"}, ExitCode::bad_usage, "config.json:1:");

    CHECK(list() == before);
    CHECK(run({"read", "api"}) == "ready\n");
    const auto host_files = [&] {
        return std::distance(std::filesystem::directory_iterator(path("muntin/state/hosts")), {});
    };
    CHECK(eventually([&] { return host_files() == 2; }));
}

TEST_CASE_FIXTURE(World, "state too deep for a socket's address still works, and is private") {
    const auto home = path(std::string(120, 'd'));
    environment["MUNTIN_HOME"] = home;
    start("api", "echo ready; exec cat");
    CHECK(std::filesystem::status(home / "state").permissions() == std::filesystem::perms::owner_all);
}

TEST_CASE_FIXTURE(World, "a program that suspends itself on Ctrl-Z is continued, since it has no shell to do so") {
    scratch.write("agent", R"(#!/usr/bin/env python3
import os, signal, termios, tty
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCONT})
cooked = termios.tcgetattr(0)
tty.setraw(0)
print("ready", flush=True)
os.read(0, 1)
termios.tcsetattr(0, termios.TCSANOW, cooked)
os.kill(0, signal.SIGTSTP)
signal.sigwait({signal.SIGCONT})
print("back again", flush=True)
signal.pause()
)");
    start("api", "exec ./agent");
    run({"keys", "api", "C-z"});
    CHECK(shows("api", "back again"));
}
