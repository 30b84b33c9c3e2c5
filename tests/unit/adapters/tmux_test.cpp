#include "rig.hpp"

#include "base/text.hpp"
#include "support/eventually.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::adapters;
using namespace muntin::test;
using doctest::Contains;

TEST_CASE("tmux: our panes close in spite of remain-on-exit, however soon they end") {
    with_each("tmux", [](Rig& rig) {
        rig.tmux().run({"set", "-g", "remain-on-exit", "on"});
        rig.open({.command = {"true"}});
        rig.open({.placement = Placement::tab, .command = {"false"}});
        rig->type(rig.open(), "\x04");
        CHECK(eventually([&] { return rig->list().size() == 1; }));
        CHECK(rig.tmux().expand("%0", "#{remain-on-exit}") == "on");
    });
}

TEST_CASE("tmux: a dead pane gets no input and claims no tty") {
    with_each("tmux", [](Rig& rig) {
        rig.tmux().run({"set", "-g", "remain-on-exit", "on"});
        rig->type(rig.first(), "\x04");
        REQUIRE(eventually([&] { return !rig.find(rig.first())->alive; }));
        CHECK(rig.find(rig.first())->tty.empty());
        CHECK_THROWS_WITH(rig->paste(rig.first(), "x"), "the program in pane %0 has ended");
        CHECK_THROWS_WITH(rig->type(rig.first(), "x"), "the program in pane %0 has ended");
        CHECK(rig.tmux().run({"list-buffers"}).empty());
    });
}

TEST_CASE("tmux: input is not swallowed by copy mode, or silently by a locked pane") {
    with_each("tmux", [](Rig& rig) {
        const auto pane = rig.open_recorder("input");
        rig.tmux().run({"copy-mode", "-t", pane.text});
        rig->type(pane, "a");
        rig.tmux().run({"copy-mode", "-t", pane.text});
        rig->paste(pane, "b");
        CHECK(rig.file_when("input", 14) == "a\x1b[200~b\x1b[201~");
        rig.tmux().run({"select-pane", "-d", "-t", pane.text});
        CHECK_THROWS_WITH(rig->type(pane, "c"), Contains("takes no input"));
    });
}

TEST_CASE("tmux: keys reach one pane in spite of synchronize-panes, which stays as it was set") {
    with_each("tmux", [](Rig& rig) {
        const auto one = rig.open_recorder("one");
        const auto two = rig.open_recorder("two");
        rig.tmux().run({"set", "-w", "-t", one.text, "synchronize-panes", "on"});
        rig->type(one, std::string(2000, '\x7f'));
        CHECK(rig.tmux().run({"show", "-p", "-t", one.text}).empty());
        rig.tmux().run({"set", "-wu", "-t", one.text, "synchronize-panes"});
        for (const auto& pane : {one, two})
            rig.tmux().run({"set", "-p", "-t", pane.text, "synchronize-panes", "on"});
        rig->type(one, "1");
        rig->type(two, "2");
        CHECK(rig.file_when("two") == "2");
        CHECK(rig.file_when("one", 2001).substr(1999) == "\x7f"
                                                         "1");
        CHECK(rig.tmux().run({"show", "-p", "-t", one.text}) == "synchronize-panes on");
    });
}

TEST_CASE("tmux: a server that goes on after we gave up does not run what it was sent") {
    with_each("tmux", [](Rig& rig) {
        ::kill(rig.tmux().pid(), SIGSTOP);
        CHECK(code_of([&] { rig.open(); }) == ExitCode::timed_out);
        // tmux tells the time only in whole seconds.
        const auto gave_up = std::time(nullptr);
        eventually([&] { return std::time(nullptr) > gave_up; });
        ::kill(rig.tmux().pid(), SIGCONT);
        CHECK(rig.tmux().panes().size() == 1);
    });
}

TEST_CASE("tmux: room is judged by a zoomed pane's own size") {
    with_each("tmux", [](Rig& rig) {
        const auto narrow = rig.open({.percent = 10});
        rig.tmux().run({"resize-pane", "-Z", "-t", narrow.text});
        CHECK_THROWS_WITH(rig->open(narrow, {.command = {"cat"}}), Contains("that needs 21 columns"));
    });
}

TEST_CASE("tmux: a tab opens in its neighbour's session, under the name given") {
    with_each("tmux", [](Rig& rig) {
        rig.tmux().run({"new-session", "-d", "-s", "mainly", "cat"});
        const auto tab = rig.open({.placement = Placement::tab, .name = hostile_text});
        CHECK(rig.tmux().expand(tab.text, "#{session_name}") == "main");
        // Compared inside tmux, since 3.4 would not print it as it is.
        rig.tmux().run({"set", "-g", "--", "@expected", printable(hostile_text) + "."});
        CHECK(rig.tmux().expand(tab.text, "#{==:#{window_name}.,#{@expected}}") == "1");
        CHECK(resolve_pane_target("main:1.0", rig.environment()).pane == tab);
        CHECK(code_of([&] { resolve_pane_target("mai:1.0", rig.environment()); }) == ExitCode::no_such_target);
    });
}

TEST_CASE("tmux: focus moves the person who asked, and nobody else") {
    with_each("tmux", [](Rig& rig) {
        const auto& tmux = rig.tmux();
        tmux.run({"new-session", "-d", "-s", "other", "cat"});
        tmux.run({"new-session", "-d", "-s", "far", "cat"});
        const AttachedClient person(tmux, rig.environment());
        const AttachedClient bystander(tmux, rig.environment(), {"attach-session", "-t", "other"});
        rig->focus({"%2"}, rig.first());
        const auto clients = tmux.run({"list-clients", "-F", "#{client_name} #{session_name}"});
        CHECK(contains(clients, person.name() + " far"));
        CHECK(contains(clients, bystander.name() + " other"));
    });
}

TEST_CASE("tmux: grouped sessions list a pane once, and focus changes the person's own") {
    with_each("tmux", [](Rig& rig) {
        const auto tab = rig.open({.placement = Placement::tab});
        const AttachedClient person(rig.tmux(), rig.environment());
        rig.tmux().run({"new-session", "-d", "-s", "twin", "-t", "main"});
        CHECK(rig->list().size() == 2);
        rig->focus(tab, rig.first());
        CHECK(rig.find(tab)->focused);
        CHECK(rig.tmux().expand("twin:", "#{pane_id}") == "%0");
    });
}

TEST_CASE("tmux: more screens than fit in one command line are read, in any locale") {
    with_each("tmux", [](Rig& rig) {
        const auto pane = rig.open_shell("echo 漢字");
        REQUIRE(rig.eventually_shows(pane, "漢字"));
        auto environment = rig.environment();
        environment["LANG"] = "C";
        const auto tmux = connect(rig->server(), {environment});
        const auto screens = tmux->read(std::vector(300, tmux->list().at(1)));
        REQUIRE(screens.size() == 300);
        CHECK(screens.back().value().starts_with("漢字\n"));
        CHECK_THROWS_WITH(rig.open({.command = {"echo", std::string(20'000, 'x')}}), Contains("too long for tmux"));
    });
}
