#include "base/process_table.hpp"

#include "base/command.hpp"
#include "base/pty.hpp"
#include "base/stream.hpp"
#include "base/text.hpp"
#include "support/eventually.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

#include <unistd.h>

#include <algorithm>

using namespace muntin;

namespace {

std::string names(const std::vector<ProcessInfo>& processes) {
    std::string text;
    for (const auto& process : processes)
        text += process.name + ' ';
    return text;
}

} // namespace

TEST_CASE("a process is described whatever its name and arguments hold") {
    const test::Scratch scratch;
    const auto program = scratch.path() / "a) S 1 (b";
    std::filesystem::copy_file("/bin/sh", program);
    const auto input = make_pipe();
    const std::vector<std::string> arguments{program, "-c", "exec 7>held; read line", "", "two\nlines"};
    const Process child({.arguments = arguments, .folder = scratch.path(), .input = input.read_end.number()});
    CHECK(test::eventually(
        [&] { return std::ranges::count(process_open_files(child.pid()), scratch.path() / "held") > 0; }));

    const auto info = process_info(child.pid()).value();
    CHECK(info.name == "a) S 1 (b");
    CHECK(info.parent == ::getpid());
    CHECK(info.group == child.pid());
    CHECK_FALSE(info.terminal);
    CHECK_FALSE(info.in_foreground());
    CHECK(info.start_time >= process_info(::getpid())->start_time);
    CHECK(info.start_time > 0);
    CHECK(process_arguments(child.pid()) == arguments);
    CHECK(process_folder(child.pid()) == scratch.path());
    CHECK(ancestors(child.pid()).at(0).pid == ::getpid());
    CHECK(ancestors(child.pid()).at(1).pid == ::getppid());
    CHECK(foreground_processes(child.pid()).empty());
}

TEST_CASE("a process that has ended gives empty answers") {
    const Process child({.arguments = {"true"}});
    const pid_t pid = child.pid();
    REQUIRE(test::eventually([&] { return child.exit_status().has_value(); }));
    CHECK_FALSE(process_info(pid));
    CHECK_FALSE(process_folder(pid));
    CHECK(process_arguments(pid).empty());
    CHECK(process_open_files(pid).empty());
    CHECK(ancestors(pid).empty());
    CHECK(foreground_processes(pid).empty());
}

TEST_CASE("a terminal's foreground is the job that gets its keys, found by pid or by path") {
    const test::Scratch scratch;
    auto pty = open_pty({80, 24});
    const int terminal = pty.slave.number();
    const Path tty = ::ttyname(terminal);
    const Process shell({.arguments = {"sh", "-i"},
                         .environment = scratch.environment(),
                         .input = terminal,
                         .output = terminal,
                         .errors = terminal,
                         .takes_terminal = true});
    Stream keyboard(std::move(pty.master), {.on_data = [](std::string_view) {}});
    CHECK(process_info(shell.pid())->terminal == terminal_device(tty));

    // The job in the background stops at its first read, and ends with the terminal.
    keyboard.write("head &\ncat | sort\n");
    CHECK(test::eventually([&] { return names(foreground_processes(shell.pid())) == "cat sort "; }));
    const std::vector<TerminalQuery> terminals{{tty}, {tty, shell.pid()}, {"/dev/no-such-tty"}, {}};
    const auto groups = foreground_processes(terminals);
    CHECK(names(groups.at(0)) == "cat sort ");
    CHECK(names(groups.at(1)) == "cat sort ");
    CHECK(groups.at(2).empty());
    CHECK(groups.at(3).empty());

    keyboard.write("\x04");
    CHECK(test::eventually([&] {
        const auto group = foreground_processes(shell.pid());
        return group.size() == 1 && group.front().pid == shell.pid();
    }));
}

TEST_CASE("a container's terminal with the same number is not taken for ours") {
    const test::Scratch scratch;
    const auto container = scratch.write("container", R"(#!/bin/sh
exec unshare --map-root-user --mount sh -ec 'mount -t devpts -o newinstance devpts /dev/pts; exec "$@"' - "$@")");
    if (run_command({{container, "true"}}).exit_code != 0) {
        MESSAGE("skipped, since this user cannot make a namespace here");
        return;
    }
    const auto pty = open_pty({80, 24});
    const int terminal = pty.slave.number();
    const Path tty = ::ttyname(terminal);
    const Process ours(
        {.arguments = {"cat"}, .input = terminal, .output = terminal, .errors = terminal, .takes_terminal = true});
    const auto input = make_pipe();
    const std::string take_same_number = R"(import fcntl, os, sys, termios
while os.ttyname(terminal := os.openpty()[1]) != sys.argv[1]:
    pass
fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
sys.stdin.read())";
    const Process stranger({.arguments = {container, "python3", "-c", take_same_number, tty},
                            .environment = scratch.environment(),
                            .input = input.read_end.number()});
    REQUIRE(test::eventually([&] { return process_info(stranger.pid()).value().terminal == terminal_device(tty); }));
    const TerminalQuery query{tty};
    CHECK(names(foreground_processes({&query, 1}).at(0)) == "cat ");
}
