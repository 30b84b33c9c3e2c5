#include "base/process_table.hpp"
#include "e2e/harness/faults.hpp"
#include "e2e/harness/landing_world.hpp"
#include "e2e/harness/user_terminal.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::test;

namespace {

// Two marked tasks are being landed from the dashboard, and the first one's check is running.
struct SlowLanding : LandingWorld {
    SlowLanding() {
        scratch.write("bin/check",
                      "#!/bin/sh\necho $$ >>~/checks\nuntil [ -e ~/go ]; do sleep 0.05; done\n[ ! -e broken ]\n");
        scratch.write("bin/tell", "#!/bin/sh\necho \"$MUNTIN_EVENT $MUNTIN_TARGET $MUNTIN_MESSAGE\" >>~/alerts\n");
        configure(R"({"check": ["check"], "notify": {"command": ["tell"]}})");
        task("api", "echo a >a; git add a; git commit -qm One; echo b >b; git add b; git commit -qm Two");
        task("web", "touch broken");
        terminal.emplace(*this, test::muntin({}));
        REQUIRE(terminal->shows("web"));
        terminal->press_apart({"m", "j", "m", "M"});
        REQUIRE(terminal->shows("[r] by rebase"));
        terminal->press_apart({"r"});
        REQUIRE(eventually([&] { return contains(file("checks"), "\n"); }));
        // The check's standby starts a moment after the check.
        const auto watches_check = [pid = std::to_string(std::stoi(file("checks")))](const ProcessInfo& process) {
            const auto words = process_arguments(process.pid);
            return std::ranges::count(words, "muntin-check") > 0 && words.back() == pid;
        };
        REQUIRE(eventually([&] { return std::ranges::any_of(all_processes(), watches_check); }));
    }

    void quit_with(const char* key) {
        terminal->press_apart({"q"});
        REQUIRE(terminal->shows("[x] quit and cancel"));
        terminal->press_apart({key});
    }

    bool first_check_ends() const {
        return eventually([&] { return process_arguments(std::stoi(file("checks"))).empty(); });
    }

    std::optional<UserTerminal> terminal;
};

} // namespace

TEST_CASE_FIXTURE(SlowLanding, "a landing outlives its dashboard, and an alert says how it ended") {
    SUBCASE("the user quits") {
        quit_with("y");
    }
    SUBCASE("the dashboard is killed") {
        ::kill(terminal->pid(), SIGKILL);
    }
    CHECK(first_check_ends());
    scratch.write("go", "");
    CHECK(eventually([&] { return contains(file("alerts"), "not_landed web failed its check"); }));
    CHECK(contains(file("alerts"), "landed api landed on main"));
    CHECK(status("web").unread == 1);
    CHECK(git("log --format=%s") == "Two\nOne\nfirst");
}

TEST_CASE_FIXTURE(SlowLanding, "a landing that is cancelled leaves nothing running, and the base as it was") {
    quit_with("x");
    CHECK(first_check_ends());
    CHECK(eventually(
        [&] { return processes_with(*this, "land").empty() && processes_with(*this, "muntin-finisher").empty(); }));
    CHECK(lines_of(file("checks")).size() == 1);
    CHECK(git("log --format=%s") == "first");
}

TEST_CASE_FIXTURE(SlowLanding, "a task that is discarded during its check does not land, and can after a restore") {
    const Process discarding({test::muntin({"discard", "api"}), environment, scratch.path()});
    REQUIRE(eventually([&] { return has("app/.git/worktrees/api/muntin-to-be-discarded"); }));
    scratch.write("go", "");
    CHECK(eventually([&] { return discarding.exit_status().has_value(); }));
    CHECK(contains(run({"worktrees"}), "discarded"));
    CHECK(git("log --format=%s") == "first");
    run({"restore", "api"});
    CHECK(land({"api"}).outcome == op::LandOutcome::landed);
}

TEST_CASE_FIXTURE(SlowLanding, "a landing's end is told to a user who is in the task's own session") {
    const UserTerminal viewer(*this, test::muntin({"attach", "web"}));
    terminal->press("\x1b[O");
    REQUIRE(eventually([&] { return !status("web").ttys.empty(); }));
    scratch.write("go", "");
    CHECK(viewer.shows("failed its check"));
}

TEST_CASE_FIXTURE(SlowLanding, "a discard that waits for a landing outlives its dashboard too") {
    terminal->press_apart({"\x1b", "1", "X"});
    REQUIRE(terminal->shows("[d] discard"));
    terminal->press_apart({"d"});
    REQUIRE(terminal->shows("waiting for a landing"));
    quit_with("y");
    CHECK(first_check_ends());
    scratch.write("go", "");
    CHECK(eventually([&] { return contains(run({"worktrees"}), "discarded"); }));
    CHECK(eventually([&] { return contains(file("alerts"), "not_landed"); }));
    CHECK(git("log --format=%s") == "first");
}

TEST_CASE_FIXTURE(LandingWorld, "landings keep their order and their messages, whether or not the dashboard stays") {
    scratch.write("bin/check", "#!/bin/sh\nuntil [ -e ~/go ]; do sleep 0.05; done\n");
    configure(R"({"check": ["check"]})");
    for (const std::string name : {"one", "two", "three"})
        task(name, "touch " + name);
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("three"));
    for (const std::string number : {"1", "2", "3"}) {
        terminal.press_apart({number, "M"});
        REQUIRE(terminal.shows("[e] write the message"));
        terminal.press_apart({"e"});
        REQUIRE(terminal.shows("made from the task"));
        terminal.press_apart({number + " isn't $(run); \"yet\"", "\r"});
        REQUIRE(terminal.stops_showing("made from the task"));
    }
    REQUIRE(eventually([&] {
        const auto finishers = processes_with(*this, "muntin-finisher");
        return finishers.size() == 1 && contains(join(process_arguments(finishers.front()), " "), "3 isn");
    }));
    SUBCASE("the dashboard stays") {}
    SUBCASE("the dashboard is killed") {
        ::kill(terminal.pid(), SIGKILL);
    }
    scratch.write("go", "");
    CHECK(eventually([&] { return list().empty(); }));
    CHECK(git("log -3 --format=%s") == "3 isn't $(run); \"yet\"\n2 isn't $(run); \"yet\"\n1 isn't $(run); \"yet\"");
}

TEST_CASE_FIXTURE(LandingWorld, "what an agent does while its landing waits does not land unseen") {
    scratch.write("bin/check", "#!/bin/sh\nuntil [ -e ~/go ]; do sleep 0.05; done\n");
    scratch.write("bin/tell", "#!/bin/sh\necho \"$MUNTIN_MESSAGE\" >>~/alerts\n");
    configure(R"({"check": ["check"], "notify": {"command": ["tell"]}})");
    task("api", "touch a");
    agent_task("web", "touch w");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("web"));
    terminal.press_apart({"m", "j", "m", "M"});
    REQUIRE(terminal.shows("[y] land"));
    terminal.press_apart({"y"});
    REQUIRE(terminal.shows("running the check"));
    SUBCASE("the dashboard stays") {}
    SUBCASE("the dashboard is killed") {
        ::kill(terminal.pid(), SIGKILL);
    }
    run({"send", "web", "--text", "more", "--wait"});
    scratch.write("app.worktrees/web/unseen", "");
    scratch.write("go", "");
    CHECK(eventually([&] { return contains(file("alerts"), "has been at work since you asked"); }));
    CHECK(git("log --format=%s") == "api\nfirst");
    CHECK(land({"web"}).outcome == op::LandOutcome::landed);
}

TEST_CASE_FIXTURE(LandingWorld, "a check outlives the dashboard that began it") {
    scratch.write("bin/check", "#!/bin/sh\necho begun\nuntil [ -e ~/go ]; do sleep 0.05; done\n");
    configure(R"({"check": ["check"]})");
    task("api", "echo a >a");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("api"));
    terminal.press_apart({"C"});
    REQUIRE(terminal.shows("begun"));
    ::kill(terminal.pid(), SIGKILL);
    scratch.write("go", "");
    CHECK(eventually([&] { return status("api").check == protocol::CheckState::passed; }));
}
