#include "base/task.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "e2e/harness/user_terminal.hpp"

using namespace muntin;
using namespace muntin::test;

namespace {

struct Fleet : MockAgents {
    // It adds a line to the file that it is given, if it has a terminal.
    void use_editor(const std::string& line) {
        scratch.write("line", line + '\n');
        scratch.write("bin/ed it",
                      "#!/bin/sh\n[ \"$1\" = -w ] && stty -a </dev/tty | grep -q ' icanon' && cat ~/line >>\"$2\"\n");
        environment["EDITOR"] = "'ed it' -w";
    }
};

} // namespace

TEST_CASE_FIXTURE(Fleet,
                  "the create dialog keeps what was typed through an error, and warns of the queue, where c cancels") {
    configure(R"({"max_live": 1})");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("Press n"));
    terminal.press("nshell\rapi\t~/work\r");
    REQUIRE(terminal.shows("cannot start in"));
    scratch.write("work/file", "");
    terminal.press("\r");
    REQUIRE(terminal.shows("cap 1/1 live"));
    CHECK(status("api").cwd == path("work"));

    terminal.press_apart({"n"});
    CHECK(terminal.shows("It will queue"));
    terminal.press("shell\r\x03nshell\r\r");
    REQUIRE(terminal.shows("⏳"));
    CHECK(terminal.shows("⏳ shell"));
    terminal.press_apart({"c"});
    CHECK(terminal.stops_showing("⏳"));
    CHECK(list({"--all"}).size() == 1);
}

TEST_CASE_FIXTURE(Fleet, "a key or a click answers a proposal, and the input line and Ctrl-G send prompts") {
    start_agent("api");
    use_editor(" and more");
    UserTerminal terminal(*this, test::muntin({}));
    ask("api", {"make test"});
    REQUIRE(terminal.shows("[a] allow"));
    CHECK(terminal.answer_until("a", [&] { return !status("api").dialog; }));
    REQUIRE(terminal.stops_showing("[a] allow"));
    ask("api", {"make clean"});
    terminal.press_apart({"e", "after that\r"});
    CHECK(eventually([&] { return status("api").held_prompts == 1; }));
    CHECK(terminal.shows("held until api is ready"));
    terminal.press("\x03");
    REQUIRE(terminal.shows("[d] deny"));
    CHECK(terminal.answer_until(terminal.click_on("[d] deny"), [&] { return !status("api").dialog; }));
    const auto answers = logged("api", "answer");
    REQUIRE(answers.size() == 2);
    CHECK(answers[0] != answers[1]);

    terminal.press("\x11");
    REQUIRE(terminal.shows("[e] prompt"));
    terminal.press_apart({"e", "sad quux\x07"});
    REQUIRE(terminal.shows("sad quux and more"));
    terminal.press("\r");
    CHECK(eventually([&] { return logged("api", "prompt") == Words{"after that", "sad quux and more"}; }));
}

TEST_CASE_FIXTURE(Fleet, "a reason that the dialog has no place for follows the denial as a prompt") {
    start_agent("api");
    UserTerminal terminal(*this, test::muntin({}));
    ask("api", {"make clean"});
    REQUIRE(terminal.shows("[Space] details"));
    terminal.press(" ");
    REQUIRE(terminal.shows("[e] deny and say why"));
    REQUIRE(terminal.answer_until("e", [&] { return contains(terminal.text(), "your words"); }));
    terminal.press("\x15keep the build");
    CHECK(terminal.answer_until("\r", [&] { return !status("api").dialog; }));
    CHECK(eventually([&] { return logged("api", "prompt") == Words{"keep the build"}; }));
    CHECK(logged("api", "answer").size() == 1);
}

TEST_CASE_FIXTURE(Fleet, "u takes a held prompt back into the input line, to be changed and sent again") {
    start_agent("api");
    run({"send", "api", "--text", "hang"});
    run({"send", "api", "--text", "commit"});
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("[u] take back"));
    terminal.press("u");
    REQUIRE(terminal.shows("[Enter] send"));
    CHECK(status("api").held_prompts == 0);
    terminal.press(" and push\r");
    REQUIRE(terminal.shows("held until"));
    run({"interrupt", "api"});
    CHECK(eventually([&] { return logged("api", "prompt") == Words{"hang", "commit and push"}; }));
}

TEST_CASE_FIXTURE(Fleet, "scrolling or searching a full-screen program says where its history is") {
    start("api", R"(printf '\033[?1049hready'; exec cat)");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("ready"));
    terminal.press("\x1b[5~");
    CHECK(terminal.shows("it keeps its own history"));
    terminal.press("/gone");
    CHECK(terminal.shows("no match on its screen"));
}

TEST_CASE_FIXTURE(Fleet, "what is typed to a program that has just ended answers nothing") {
    std::string opening = "\x1b[C";
    SUBCASE("in the built-in pane") {}
    SUBCASE("in a handoff") {
        opening = "\r";
    }
    start("editor", "echo ready; exec cat");
    start_agent("api");
    ask("api", {"make clean"});
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("make clean"));
    terminal.press(opening + "change it ");
    REQUIRE(shows("editor", "change it"));
    run({"stop", "editor"});
    REQUIRE(terminal.shows("editor has gone"));
    // In the list, these would remove the session and quit.
    terminal.press("so that\rXyq");
    terminal.press("\x11?");
    REQUIRE(terminal.shows("closes this help"));
    CHECK(list().size() == 2);
    CHECK(logged("api", "answer").empty());
}

TEST_CASE_FIXTURE(Fleet, "a dialog that is drawn afresh after a resize keeps its age, and calls nobody again") {
    configure(R"({"notify": {"command": ["sh", "-c", "echo $MUNTIN_MESSAGE >>\"$HOME/called\""]}})");
    start_agent("api", {{"reports", false}});
    const auto before = ask("api", {"make clean"});
    const UserTerminal terminal(*this, test::muntin({"attach", "api"}));
    REQUIRE(terminal.shows("make clean"));
    order("api", {{"dialogs", json::array()}, {"state", "busy"}});
    REQUIRE(eventually([&] { return !status("api").dialog; }));
    const auto after = ask("api", {"make clean"});
    CHECK(after.id != before.id);
    CHECK(after.since == before.since);
    order("api", {{"dialogs", json::array{"ls"}}});
    REQUIRE(eventually([&] { return contains(file("called"), "'ls'"); }));
    CHECK(file("called") == "permission 'make clean'\npermission 'ls'\n");
}

TEST_CASE_FIXTURE(Fleet, "p edits the config and reloads it, and R keeps the last good one") {
    use_editor(R"({"keys": {"quit": "z"}})");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("Press n"));
    terminal.press("p");
    REQUIRE(terminal.shows("reloaded"));
    configure(R"({"keys": {"quit": "n"}, "profiles": {"extra": {"command": "cat"}}})");
    terminal.press_apart({"R"});
    CHECK(terminal.shows("'n' is already the key for 'new'"));
    terminal.press_apart({"n"});
    REQUIRE(terminal.shows("New session"));
    CHECK_FALSE(contains(terminal.text(), "extra"));
    terminal.press_apart({"\x03z"});
    CHECK(terminal.exit_code() == 0);
}

TEST_CASE_FIXTURE(Fleet, "the tabs show the diff and the agent files, which p edits, and the session keeps its size") {
    scratch.write("work/AGENTS.md", "Be brief.\n");
    scratch.write(".claude/agents/critic.md", "Find faults.\n");
    use_editor("Be kind.");
    start("api", "git init -q; git -c user.name=a -c user.email=a@b commit -qm a --allow-empty; echo ready; exec cat",
          {"--cwd", "work"});
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("│ready"));
    terminal.press("tt");
    CHECK(terminal.shows("+Be brief."));
    terminal.press(terminal.click_on("agent files"));
    CHECK(terminal.shows("── ~/.claude/agents/critic.md ──"));
    terminal.press_apart({"p"});
    REQUIRE(terminal.shows(" Edit "));
    terminal.press("~/w\r");
    CHECK(terminal.shows("Be kind."));
    CHECK(status("api").size == Size{120, 40});
    terminal.press("t");
    CHECK(terminal.shows("│ready"));
}

TEST_CASE_FIXTURE(Fleet, "history keeps its place as lines arrive, is searched, and a drag copies from it") {
    start("log", "stty -echo; seq -f 'line %g.' 500; echo ready; while read n; do seq $n; done");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("│ready"));
    terminal.press("\x1b[<64;80;10M");
    REQUIRE(terminal.shows("⋯ +459 older lines"));
    run({"keys", "log", "7", "Enter"});
    CHECK(terminal.shows("⋯ +7 new ↓"));
    CHECK(terminal.shows("│line 460."));

    terminal.press("/77.");
    CHECK(terminal.shows("5/5"));
    terminal.press("\rn");
    CHECK(terminal.shows("1/5"));
    REQUIRE(terminal.shows("│line 77."));
    terminal.press("\x1b[H\x1b[<0;67;3M\x1b[<32;68;4M\x1b[<0;68;4m");
    CHECK(terminal.shows("asked the terminal to copy 2 lines"));
    // "1.\nline 2."
    CHECK(contains(terminal.output(), "\x1b]52;c;MS4KbGluZSAyLg==\x1b\\"));
}

TEST_CASE_FIXTURE(Fleet, "Q asks, restores the terminal and closes every session") {
    start("api", "echo ready; exec cat");
    UserTerminal terminal(*this, test::muntin({"dashboard", "--graceful"}));
    terminal.press("Q");
    REQUIRE(terminal.shows("Close every session and quit?"));
    terminal.press_apart({"y"});
    CHECK(terminal.exit_code() == 0);
    CHECK(terminal.restored());
    CHECK_FALSE(status("api").live());
}

TEST_CASE_FIXTURE(Fleet, "with NO_COLOR and no UTF-8 the dashboard is plain ASCII") {
    start_agent("api");
    environment["NO_COLOR"] = "1";
    environment["LC_ALL"] = "C";
    const UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows(">1 o api"));
    const auto& output = terminal.output();
    CHECK(std::all_of(output.begin(), output.end(), [](unsigned char byte) { return byte < 0x80; }));
    const auto border = terminal.emulator().image().rows.at(1);
    for (const auto& run : border.runs)
        CHECK(run.style.foreground == vt::Color());
}

TEST_CASE_FIXTURE(Fleet, "a script's request is shown, its file is edited with p, and a allows it") {
    use_editor("mine");
    scratch.write("plan.txt", "theirs\n");
    std::optional<int> verdict;
    const Task script([&] {
        verdict = attempt({"propose", "deploy", "--details", "to staging", "--file", "plan.txt"}).exit_code;
    });
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("to staging"));
    CHECK(terminal.shows("1 needs you · 0 live"));
    terminal.press("p");
    REQUIRE(eventually([&] { return file("plan.txt") == "theirs\nmine\n"; }));
    REQUIRE(terminal.shows("allow"));
    CHECK(terminal.answer_until("a", [&] { return verdict.has_value(); }));
    CHECK(verdict == 0);
}

TEST_CASE_FIXTURE(
    Fleet, "the create dialog starts a session in a worktree, under the named config's cap; x and X say what stays") {
    run_command(
        {{"sh", "-c",
          "git init -q app && git -C app -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a"},
         "",
         environment,
         scratch.path()});
    UserTerminal terminal(*this, test::muntin({"--config", scratch.write("other.json", R"({"max_live": 7})")}));
    REQUIRE(terminal.shows("cap 0/7"));
    terminal.press("nshell\rapi\t~/app\tfix\r");
    REQUIRE(terminal.shows("cap 1/7"));
    CHECK(status("api").cwd == path("app.worktrees/fix"));

    scratch.write("app.worktrees/fix/work.txt", "");
    terminal.press_apart({"x", "y"});
    CHECK(terminal.shows("`muntin resume api` brings it back"));
    run({"resume", "api"});
    REQUIRE(terminal.shows("cap 1/7"));
    terminal.press_apart({"X", "y"});
    CHECK(terminal.shows("kept the worktree"));
}

TEST_CASE_FIXTURE(Fleet, "y asks before it turns yolo on or off, and the row shows it") {
    start_agent("api");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("[e] prompt"));
    terminal.press("y");
    REQUIRE(terminal.shows("Yolo for api"));
    terminal.press("n");
    REQUIRE(terminal.stops_showing("Yolo for api"));
    CHECK(!status("api").yolo);

    terminal.press_apart({"yyy"});
    REQUIRE(terminal.shows("keys do nothing until Esc"));
    terminal.press_apart({"\x1b", "y"});
    REQUIRE(terminal.shows("Yolo for api"));
    CHECK(!status("api").yolo);
    terminal.press_apart({"y"});
    REQUIRE(terminal.shows(" yolo"));
    run({"send", "api", "--text", "ask make", "--wait", "--timeout", "30"});
    terminal.press_apart({"y"});
    REQUIRE(terminal.shows("Turn yolo off for api?"));
    terminal.press_apart({"y"});
    CHECK(eventually([&] { return run({"yolo", "status"}) == "off\n"; }));
    CHECK(terminal.stops_showing("yolo"));
}

TEST_CASE_FIXTURE(Fleet, "c asks before it drops a held prompt, which the record keeps") {
    configure(R"({"max_live": 1})");
    start_agent("api");
    launch("web");
    run({"send", "web", "--text", "Review it"});
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("⏳"));
    terminal.press("jc");
    REQUIRE(terminal.shows("drop what is held"));
    terminal.press_apart({"y"});
    CHECK(eventually([&] { return list().size() == 1; }));
    CHECK(contains(run({"audit"}), "Review it"));
}

TEST_CASE_FIXTURE(Fleet, "the dashboard says when a session ends with a prompt held") {
    start_agent("api");
    run({"send", "api", "--text", "hang"});
    run({"send", "api", "--text", "Review it"});
    const UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("[u] take back"));
    run({"stop", "api"});
    CHECK(terminal.shows("api: it has ended with prompts held"));
    CHECK(contains(run({"held", "api"}), "Review it"));
}

TEST_CASE_FIXTURE(Fleet, "sessions out of sight follow the dashboard that was last used") {
    start("api", "echo ready; exec cat");
    start("web", "echo ready; exec cat");
    UserTerminal first(*this, test::muntin({}));
    REQUIRE(first.shows("ready"));
    {
        const UserTerminal smaller(*this, test::muntin({}), {100, 30});
        REQUIRE(eventually([&] { return status("web").size == Size{80, 26}; }));
    }
    first.press("?");
    CHECK(eventually([&] { return status("web").size == Size{120, 40}; }));
}

TEST_CASE_FIXTURE(World,
                  "a number means the same session in every open dashboard, also after the runtime is replaced") {
    for (const auto* name : {"one", "two", "three"})
        run({"new", name, "--", "cat"});
    {
        UserTerminal first(*this, test::muntin({}));
        REQUIRE(first.shows("3 · three"));
        run({"stop", "one"});
        run({"remove", "one"});
        REQUIRE(first.stops_showing("· one"));
        run({"new", "four", "--", "cat"});
        REQUIRE(first.shows("1 · four"));
        for (const auto* name : {"five", "six"}) {
            UserTerminal second(*this, test::muntin({}));
            for (const auto* row : {"1 · four", "2 · two", "3 · three"})
                CHECK(second.shows(row));
            run({"runtime", "stop"});
            run({"new", name, "--", "cat"});
            REQUIRE(first.shows(std::string("· ") + name));
        }
        CHECK(first.shows("1 · four"));
    }
    UserTerminal alone(*this, test::muntin({}));
    CHECK(alone.shows("1 · two"));
}
