#include "e2e/harness/reboot.hpp"

#include <algorithm>
#include <csignal>

using namespace muntin;
using namespace muntin::test;

namespace {

// A podman that keeps everything in the scratch folder, and a container with no network that borrows our /usr.
struct Podman : World {
    Podman() {
        for (const auto* folder : {"bin", "lib", "lib64"})
            std::filesystem::create_symlink(Path("usr") / folder,
                                            scratch.write("rootfs/usr/keep", "").parent_path().parent_path() / folder);
        scratch.write("bin/pod", R"(#!/bin/sh
exec podman --runtime runc --root ~/root --runroot ~/run --tmpdir ~/tmp --storage-driver vfs --events-backend none \
    --cgroup-manager cgroupfs "$@")");
        scratch.write("bin/up", R"(#!/bin/sh
pod container exists "$1" || pod run -d --name "$1" --network none --ulimit nofile=1024:1024 --ulimit nproc=1024:1024 \
    -v /usr:/usr:ro --rootfs ~/rootfs sleep 300)");
        configure(R"({"profiles": {"boxed": {"command": "env", "wrap": ["pod", "exec", "-it", "{container}"],
            "up": ["up", "{container}"], "down": ["pod", "rm", "-f", "-t", "0", "{container}"]}}})");
    }
    Podman(const Podman&) = delete;
    Podman& operator=(const Podman&) = delete;
    ~Podman() {
        command({"pod", "rm", "-f", "-t", "0", "box"});
        // For a user who is not root, this ends the process that holds podman's namespace.
        command({"pod", "system", "migrate"});
    }

    CommandResult command(const Words& words) const { return run_command({words, "", environment, {}, 3 * patience}); }

    void start_inside(const std::string& name, const std::string& first = "true") const {
        run({"new", name, "--profile", "boxed", "--container", "box", "--", "sh", "-c",
             first + "; test -t 0 && echo ready; while sleep 600; do :; done", "inside"});
        REQUIRE(shows(name, "ready"));
    }

    long running_inside() const {
        const auto listing = command(
            {"pod", "exec", "box", "sh", "-c", R"(for p in /proc/[0-9]*; do tr '\0' ' ' <$p/cmdline; echo; done)"});
        REQUIRE(listing.exit_code == 0);
        return std::ranges::count_if(lines_of(listing.output), [](auto line) { return line.ends_with(" inside "); });
    }
};

} // namespace

TEST_CASE_FIXTURE(
    Podman,
    "a wrapped session's program ends with it, however its client goes, and the last one takes the container down") {
    if (const auto probe = command({"up", "box"}); probe.exit_code != 0) {
        MESSAGE("skipped, since podman cannot run a container here: ", probe.errors);
        return;
    }
    start_inside("one", "trap '' INT HUP TERM");
    start_inside("two");
    CHECK(status("one").container == "box");
    kill_runtime(*this);
    CHECK(running_inside() == 2);

    run({"stop", "one"});
    CHECK(running_inside() == 1);

    ::kill(status("two").pid.value(), SIGKILL);
    REQUIRE(ends("two"));
    run({"resume", "two"});
    REQUIRE(shows("two", "ready"));
    CHECK(running_inside() == 1);

    run({"close-all"});
    CHECK(command({"pod", "container", "exists", "box"}).exit_code == 1);
}

TEST_CASE_FIXTURE(World, "doctor warns of -i without -t, and says what a wrapped session lacks") {
    configure(R"({"profiles": {"blind": {"agent": "claude", "wrap": ["kubectl", "exec", "-i", "{container}", "--"]},
        "fine": {"agent": "claude", "wrap": ["sudo", "-i", "docker", "exec", "--interactive", "-t", "{container}"]}}})");
    const auto report = run({"doctor"});
    CHECK(contains(report, "of 'blind' has -i without -t"));
    CHECK_FALSE(contains(report, "of 'fine'"));
    CHECK(contains(report, "hooks"));
    expect_error({"new", "--profile", "blind"}, ExitCode::bad_usage, "name one with --container");
    expect_error({"new", "--profile", "blind", "--container=--privileged"}, ExitCode::bad_usage,
                 "cannot name a container");
    expect_error({"new", "--container", "box"}, ExitCode::bad_usage, "needs a profile");
}

TEST_CASE_FIXTURE(World, "a session does not start in a container that is on its way down") {
    configure(R"({"profiles": {"boxed": {"command": "cat", "wrap": ["env"], "up": ["sh", "-c", "echo up >>$HOME/log"],
                  "down": ["sh", "-c", "echo going >>$HOME/log; sleep 1; echo down >>$HOME/log"]}}})");
    run({"new", "first", "--profile", "boxed"});
    run({"keys", "first", "C-d"});
    REQUIRE(eventually([&] { return contains(file("log"), "going"); }));
    run({"new", "second", "--profile", "boxed"});
    CHECK(file("log") == "up\ngoing\ndown\nup\n");
}
