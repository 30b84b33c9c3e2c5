#include "base/format.hpp"
#include "e2e/harness/faults.hpp"
#include "e2e/harness/reviewed_task.hpp"
#include "e2e/harness/user_terminal.hpp"

using namespace muntin;
using namespace muntin::test;
using protocol::Changes;

namespace {

struct CountedTask : ReviewedTask {
    // From now on each git that the runtime runs adds a line to a file.
    void count_gits() const {
        scratch.write("bin/git", formatted("#!/bin/sh\n[ -z \"$GIT_OBJECT_DIRECTORY\" ] || echo \"$5\" >>~/gits\n"
                                           "exec {} \"$@\"\n",
                                           shell_line({find_program("git", environment).value()})));
    }
    std::size_t looks() const {
        const auto log = file("gits");
        return std::ranges::count(lines_of(log), "write-tree");
    }
};

} // namespace

TEST_CASE_FIXTURE(ReviewedTask, "status counts the changes as they are now, and foresees a conflict with the base") {
    CHECK(status("api").changes == Changes());
    in_task("sed -i.log 's/^line 2$/mine/' a.txt; mkdir -p new/deep");
    CHECK(eventually([&] { return status("api").changes == Changes{1, 1, 1}; }));
    in_task("seq 3 >new/deep/file");
    CHECK(eventually([&] { return status("api").changes == Changes{2, 4, 1}; }));
    CHECK_FALSE(status("api").conflicts);

    in_main("sed -i.log 's/^line 2$/theirs/' a.txt; echo 1 >theirs; git add .; git commit -qm theirs");
    CHECK(eventually([&] { return status("api").conflicts; }));
    in_task("git add .; git commit -qm mine; git rebase -q -X theirs main");
    CHECK(eventually([&] { return !status("api").conflicts; }));
    CHECK(status("api").changes == Changes{2, 4, 1});
    CHECK_FALSE(contains(run({"diff", "api"}), "b/theirs"));
    CHECK(contains(run({"diff", "api", "--stat"}), "2 files changed, 4 insertions(+), 1 deletion(-)"));
    CHECK(json({"diff", "api"}).as_object().size() == 2);

    start("plain", "echo ready; exec cat");
    CHECK_FALSE(status("plain").changes);
    expect_error({"diff", "plain"}, ExitCode::failed, "git repository");
}

TEST_CASE_FIXTURE(ReviewedTask, "a session's snapshots go when it does") {
    in_task("echo new >new");
    run({"comment", "api", "new:1", "Why?"});
    CHECK_FALSE(is_empty(path("muntin/state/snapshots")));
    start("other", "echo ready; exec cat");
    run({"remove", "api"});
    CHECK(eventually([&] { return is_empty(path("muntin/state/snapshots")); }));
}

TEST_CASE_FIXTURE(ReviewedTask, "the diff tab follows an edit that leaves the counts as they were") {
    in_task("echo first >note");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("mock>"));
    terminal.press("tt");
    REQUIRE(terminal.shows("+first"));
    in_task("echo second >note");
    CHECK(terminal.shows("+second"));
}

#ifdef __linux__
TEST_CASE_FIXTURE(CountedTask, "git runs only for a change that somebody can see, and seldom however many there are") {
    using namespace std::chrono_literals;
    count_gits();
    in_task("mkdir build; touch server.log");
    const auto stays_quiet = [&](Duration time) {
        const auto before = file("gits");
        return !eventually([&] { return file("gits") != before; }, time);
    };
    CHECK(stays_quiet(300ms));

    const UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(eventually([&] { return looks() == 1; }));
    REQUIRE(status("api").changes);
    const auto runtime = runtime_pid();
    in_task("echo 1 >build/object; echo 1 >>server.log");
    CHECK(stays_quiet(2500ms));
    const auto wakes = [&] { return process_figure(runtime, "voluntary_ctxt_switches"); };
    CHECK(eventually([&] {
        const auto before = wakes();
        return !eventually([&] { return wakes() != before; }, 1s);
    }));

    const auto began = Clock::now();
    in_task("for n in $(seq 100); do echo $n >>a.txt; sleep 0.01; done");
    REQUIRE(eventually([&] { return looks() > 1; }));
    CHECK(std::cmp_less_equal(looks(), 2 + (Clock::now() - began) / 2s));
}
#endif

TEST_CASE_FIXTURE(ReviewedTask, "a diff that goes to a file keeps its carriage returns, so that git can apply it") {
    in_task(R"(printf 'one\r\ntwo\r\n' >dos.txt)");
    in_main("muntin diff api | git apply");
    CHECK(file("app/dos.txt") == "one\r\ntwo\r\n");
}

TEST_CASE_FIXTURE(CountedTask, "a command that only has to find a task does not wait for its changes to be counted") {
    count_gits();
    in_task("echo new >new");
    CHECK(contains(run({"complete", "--", "land", ""}), "api"));
    run({"land", "api", "--keep"});
    CHECK(looks() == 0);
    status("api");
    CHECK(eventually([&] { return looks() > 0; }));
}
