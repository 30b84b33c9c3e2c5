#include "base/task.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "e2e/harness/user_terminal.hpp"
#include "support/tmux_server.hpp"

#include <csignal>
#include <random>

using namespace muntin;
using namespace muntin::test;

namespace {

constexpr std::string_view locked = "keys do nothing until Esc";

// A dashboard whose selected agent waits for an answer.
struct Typist : MockAgents {
    std::optional<UserTerminal> terminal;
    std::mt19937 random{13};

    void open() {
        start_agent("api");
        ask("api", {"rm -rf build"});
        terminal.emplace(*this, test::muntin({}));
        REQUIRE(terminal->shows("[a] allow"));
        pause_typing();
    }

    void type(std::string_view text) {
        for (const char& byte : text) {
            terminal->press({&byte, 1});
            Condition().wait(after(std::chrono::milliseconds(30 + random() % 120)));
        }
    }

    // The proposal is still open, so one deliberate key answers it, and nothing else has reached the agent.
    void check_untouched() {
        REQUIRE(terminal->shows(locked));
        terminal->press_apart({"\x1b"});
        CHECK(terminal->answer_until("d", [&] { return !logged("api", "answer").empty(); }));
        CHECK(logged("api", "answer") == Words{"no rm -rf build"});
        CHECK(logged("api", "prompt").empty());
    }

    // Leaves the form waiting for a set-up that ends once the file `go` exists.
    void begin_set_up() {
        configure(R"({"worktree_setup": ["sh", "-c", "echo $$ >~/set-up; until [ -e ~/go ]; do sleep 0.02; done"]})");
        run_command({{"sh", "-c", "git init -q && git -c user.name=a -c user.email=a@b commit -q --allow-empty -m a"},
                     "",
                     environment,
                     scratch.write("app/file", "").parent_path()});
        open();
        terminal->press("nshell\rnew\t~/app\tfix\r");
        REQUIRE(eventually([&] { return file("set-up").ends_with('\n'); }));
    }
};

} // namespace

TEST_CASE_FIXTURE(Typist, "sentences that are typed at the list answer nothing") {
    open();
    for (const auto* sentence : {"add a test\r", "yes да\r", "very\r", "quit\r"}) {
        type(sentence);
        REQUIRE(terminal->shows(locked));
        terminal->press_apart({"\x1b"});
        REQUIRE(terminal->stops_showing(locked));
        pause_typing();
    }
    type("so");
    check_untouched();
}

TEST_CASE_FIXTURE(Typist, "a key does not stand alone merely because the dashboard was stalled after it") {
    open();
    terminal->press("a");
    REQUIRE(terminal->shows("[a] taken"));
    ::kill(terminal->pid(), SIGSTOP);
    type("dd");
    pause_typing();
    ::kill(terminal->pid(), SIGCONT);
    check_untouched();
}

TEST_CASE_FIXTURE(Typist,
                  "typing that runs on into a session does not reach its dialog, but a key after a pause does") {
    open();
    std::string opening;
    SUBCASE("in the whole terminal") {
        opening = "\r";
    }
    SUBCASE("in the pane") {
        opening = right_arrow;
    }
    SUBCASE("by a click") {
        opening = terminal->click_on("1. Yes");
    }
    const auto before = file("api.keys");
    terminal->press(opening + "\r\x1b[I\x1b[200~1\x1b[201~");
    type("please do not\r");
    REQUIRE(terminal->shows("keys dropped"));
    CHECK(file("api.keys") == before);
    pause_typing();
    terminal->press("\r");
    CHECK(eventually([&] { return logged("api", "answer") == Words{"yes rm -rf build"}; }));
}

TEST_CASE_FIXTURE(Typist, "a dialog takes keys after a pause when the key that opened its session had to wait") {
    open();
    terminal->press("j\r");
    REQUIRE(terminal->shows("Ctrl-Q goes back"));
    terminal->press_apart({"\r"});
    CHECK(eventually([&] { return logged("api", "answer") == Words{"yes rm -rf build"}; }));
}

TEST_CASE_FIXTURE(Typist, "Ctrl-Q leaves a dialog while its keys are dropped") {
    open();
    terminal->press("\r\r" + std::string(ctrl_q));
    type("so");
    check_untouched();
}

TEST_CASE_FIXTURE(Typist, "an agent with no dialog gets what is typed ahead, though another has one") {
    open();
    start_agent("web");
    REQUIRE(terminal->shows("2 live"));
    terminal->press_apart({"j"});
    terminal->press_apart({"\rhello"});
    CHECK(shows("web", "hello"));
}

TEST_CASE_FIXTURE(Typist, "text that is typed while the form waits for set-up answers nothing") {
    begin_set_up();
    type("now ");
    scratch.write("go", "");
    REQUIRE(terminal->shows("the form has closed"));
    terminal->press_apart({"k", "a"});
    terminal->press_apart({"\x1b", "k"});
    type("ok");
    check_untouched();
}

TEST_CASE_FIXTURE(Typist, "Esc during set-up ends it, and starts no session") {
    begin_set_up();
    terminal->press("\x1b");
    REQUIRE(terminal->shows("the start was cancelled"));
    CHECK(eventually([&] { return ::kill(std::stoi(file("set-up")), 0) != 0; }));
    scratch.write("go", "");
    terminal->press_apart({"nshell\rother\t~/app\tfix\r"});
    REQUIRE(terminal->shows("2 live"));
    CHECK(list({"--all"}).size() == 2);
    CHECK(status("other").live());
}

TEST_CASE_FIXTURE(MockAgents, "under tmux's escape-time, Esc and then n leave the input line and start a session") {
    start_agent("api");
    const TmuxServer tmux(scratch, {.size = {150, 40}, .command = test::muntin({"dashboard"})});
    tmux.run({"set", "-s", "escape-time", "500"});
    UserTerminal person(*this, tmux.client({"attach-session"}), {150, 40});
    REQUIRE(person.shows("[e] prompt"));
    person.press("e");
    REQUIRE(person.shows("api ❯"));
    person.press("\x1bnshell\r\r");
    CHECK(person.shows("2 live"));
    CHECK(logged("api", "prompt").empty());
}
