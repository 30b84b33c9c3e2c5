#include "base/format.hpp"
#include "e2e/harness/viewing.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::test;

namespace {

std::string numbers(int first, int last) {
    std::string text;
    for (int number = first; number <= last; ++number)
        text += std::to_string(number) + '\n';
    return text;
}

} // namespace

TEST_CASE("in every viewer, Shift-Enter in either spelling reaches a program that asked for kitty keys") {
    for (const auto way : all_ways) {
        CAPTURE(way);
        const World world;
        world.start_recorder("api", "\x1b[>1u");
        Viewing viewing(world, "api", way, {80, 24});
        viewing.press("\x1b[13;2u\x1b[27;2;13~\r");
        CHECK(world.recorded("api", "\x1b[13;2u\x1b[13;2u\r"));
    }
}

TEST_CASE("in every viewer, Escape arrives alone, and is not lost when the mouse moves after it") {
    for (const auto way : all_ways) {
        CAPTURE(way);
        const World world;
        world.start_recorder("api");
        Viewing viewing(world, "api", way, {80, 24});
        std::string escapes;
        for (int round = 0; round < 12; ++round) {
            viewing.press(round % 2 ? "\x1b" : "\x1b\x1b[<35;50;10M");
            REQUIRE(world.recorded("api", escapes += '\x1b'));
            viewing.press("\x1b[<35;51;10M");
        }
    }
}

TEST_CASE("in every viewer, a paste is one bracketed block, and Ctrl-Q inside it is not the way back") {
    for (const auto way : all_ways) {
        CAPTURE(way);
        const World world;
        world.start_recorder("api", "\x1b[?2004h");
        Viewing viewing(world, "api", way, {80, 24});
        const auto text = numbers(1, 5) + '\n' + numbers(7, 11) + "日本語";
        viewing.press("\x1b[200~" + text + std::string(ctrl_q) + "\x1b[201~!");
        CHECK(world.recorded("api", "\x1b[200~" + text + "\x1b[201~!"));
    }
}

TEST_CASE("in every viewer, vim and less work, and survive small sizes") {
    for (const auto way : all_ways) {
        CAPTURE(way);
        const World world;
        world.scratch.write("numbers", numbers(1, 200));
        world.run({"new", "tools", "--", "sh", "-c", "vim -u NONE -N notes; less numbers; echo all done; cat"});
        Viewing viewing(world, "tools", way, {80, 24});
        REQUIRE(viewing.shows("~\n~\n"));
        viewing.press("ihello 日本\x1b");
        REQUIRE(viewing.shows("hello 日本\n~"));
        for (const Size size : {Size{60, 8}, {80, 10}, {100, 30}})
            viewing.resize(size);
        viewing.press("\x1b[Dx:wq\r");
        REQUIRE(viewing.shows("28\n29\n"));
        CHECK(world.file("notes") == "hello 本\n");
        viewing.press("\x1b[6~");
        CHECK(viewing.shows("57\n58\n"));
        viewing.press("q");
        CHECK(viewing.shows("all done"));
    }
}

TEST_CASE_FIXTURE(World, "attach puts lines that scroll off into the terminal's own scrollback, after the user's") {
    start("api", "echo ready; read line; seq 5000; read line; exit 3");
    UserTerminal terminal(*this, {"sh", "-c", "echo earlier; muntin attach api; echo after; cat"}, {80, 24});
    REQUIRE(terminal.shows("ready"));
    terminal.press("\r");
    REQUIRE(terminal.shows("5000"));
    terminal.press("\r");
    REQUIRE(terminal.shows("after"));
    CHECK(terminal.scrollback() + terminal.text() ==
          "earlier\nready\n\n" + numbers(1, 5000) + "\n[api: failed (exit 3)]\nafter\n\n");
    CHECK(terminal.restored());
}

TEST_CASE_FIXTURE(World, "attach follows the program between screens, and forwards its title, bell and clipboard") {
    scratch.write("on",
                  "\x1b[?1049h\x1b]2;editing\a\a\x1b]52;c;aGk=\a\x1b]52;c;?\a\x1b]1337;File=x\a\x1b[21tin editor");
    start("api", R"(echo ready; read line; cat on; read line; printf '\033[?1049lback'; exec cat)");
    UserTerminal terminal(*this, {"sh", "-c", R"(printf '\033]2;mine\a'; muntin attach api; cat)"}, {80, 24});
    REQUIRE(terminal.shows("ready"));
    CHECK_FALSE(terminal.emulator().on_alternate_screen());
    terminal.press("\r");
    REQUIRE(terminal.shows("in editor"));
    CHECK(terminal.emulator().on_alternate_screen());
    CHECK(terminal.emulator().title() == "editing");
    CHECK(eventually([&] { return contains(terminal.output(), "\x1b]52;c;aGk="); }));
    for (const auto* withheld : {"52;c;?", "1337", "[21t"})
        CHECK_FALSE(contains(terminal.output(), withheld));
    terminal.press("\r");
    REQUIRE(terminal.shows("back"));
    CHECK_FALSE(terminal.emulator().on_alternate_screen());
    terminal.press(ctrl_q);
    CHECK(terminal.shows("[left api, which is still running]"));
    CHECK(terminal.restored());
    CHECK(terminal.emulator().title() == "mine");
}

TEST_CASE_FIXTURE(World, "the viewer that was last typed in sets the size, and the others watch") {
    start("api", "echo ready; exec cat", {"--size", "90x25"});
    UserTerminal wide(*this, test::muntin({"attach", "api"}), {130, 30});
    REQUIRE(wide.shows("ready"));
    CHECK(status("api").size == Size{130, 30});
    UserTerminal narrow(*this, test::muntin({"attach", "api"}), {50, 10});
    REQUIRE(narrow.shows("ready"));
    CHECK(status("api").size == Size{50, 10});
    wide.press("typed");
    CHECK(narrow.shows("typed"));
    CHECK(status("api").size == Size{130, 30});
    wide.press(ctrl_q);
    CHECK(eventually([&] { return status("api").size == Size{50, 10}; }));
}

TEST_CASE_FIXTURE(World, "a stopped viewer does not hold the program up, and then gets the latest screen") {
    start("api", "echo ready; read line; seq 2000000; touch finished; exec cat");
    const UserTerminal terminal(*this, test::muntin({"attach", "api"}));
    REQUIRE(terminal.shows("ready"));
    ::kill(terminal.pid(), SIGSTOP);
    run({"keys", "api", "Enter"});
    CHECK(eventually([&] { return std::filesystem::exists(path("finished")); }));
    ::kill(terminal.pid(), SIGCONT);
    CHECK(terminal.shows("2000000"));
}

TEST_CASE_FIXTURE(World, "a synchronized frame is never shown or read half drawn") {
    start("api", R"(while :; do printf '\033[?2026h\033[H\033[2Jtop'; sleep 0.02; printf '\nready\033[?2026l'; done)");
    const UserTerminal terminal(*this, test::muntin({"attach", "api"}));
    REQUIRE(terminal.shows("top"));
    for (int look = 0; look < 20; ++look) {
        CHECK(run({"read", "api"}) == "top\nready\n");
        CHECK(contains(terminal.text(), "top\nready\n"));
    }
}

TEST_CASE_FIXTURE(World, "a program that asks is told the colours of the user's terminal") {
    start_recorder("api");
    UserTerminal terminal(*this, {"sh", "-c", R"(printf '\033]11;rgb:ff/ee/dd\a'; muntin attach api)"});
    REQUIRE(terminal.shows("ready"));
    terminal.press("x");
    REQUIRE(recorded("api", "x"));
    print_in("api", "\x1b]11;?\a");
    CHECK(recorded("api", "x\x1b]11;rgb:ffff/eeee/dddd\a"));
}
