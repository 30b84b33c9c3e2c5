#include "base/task.hpp"
#include "e2e/harness/mock_agents.hpp"

using namespace muntin;
using namespace muntin::test;

TEST_CASE_FIXTURE(World, "a staged prompt outlives the runtime, and reaches the editor of its own session once") {
    const std::string editor = "echo ready; while read -r name; do muntin editor-helper $name; echo exit $?; done";
    start("api", editor);
    start("web", editor);
    run({"prepare-prompt", "api", "--text", "a first try"});
    CHECK(run({"prepare-prompt", "api", "--text", "Two\r\nlines \x1b 日本語"}) ==
          "staged for api, in place of another\n");
    run({"runtime", "stop"});

    run({"keys", "web", "w", "Enter"});
    CHECK(shows("web", "no prompt is staged for 'web'"));
    const auto draft = std::string(10000, 'x') + " and its end";
    scratch.write("a", draft);
    run({"keys", "api", "a", "Enter"});
    CHECK(shows("api", "exit 0"));
    CHECK(file("a") == "Two\nlines  日本語");
    CHECK(contains(run({"audit"}), "in place of the draft: " + draft));

    scratch.write("b", "mine");
    run({"keys", "api", "b", "Enter"});
    CHECK(shows("api", "exit 1"));
    CHECK(file("b") == "mine");
}

TEST_CASE_FIXTURE(World, "of many editors at once, exactly one gets a workspace's prompt") {
    run({"prepare-prompt", "--workspace", ".", "--text", "only once"});
    constexpr int editors = 12;
    int finished = 0;
    int served = 0;
    TaskGroup tasks;
    for (int editor = 0; editor < editors; ++editor)
        tasks.start([&, name = std::to_string(editor)] {
            const bool succeeded = attempt({"editor-helper", name}).exit_code == 0;
            CHECK(file(name) == (succeeded ? "only once" : ""));
            served += succeeded;
            ++finished;
        });
    run_loop_until([&] { return finished == editors; });
    CHECK(served == 1);
}

TEST_CASE_FIXTURE(World, "a prompt stays staged if the file cannot be written, or is git's") {
    start("api", "echo ready; cat");
    run({"prepare-prompt", "api", "--text", "keep me"});
    expect_error({"editor-helper", "--session", "api", "missing/file"}, ExitCode::failed, "stays staged");
    scratch.write("bare.git/worktrees/one/HEAD", "");
    expect_error({"editor-helper", "--session", "api", "bare.git/worktrees/one/COMMIT_EDITMSG"}, ExitCode::refused,
                 "git");
    run({"editor-helper", "--session", "api", "file"});
    CHECK(file("file") == "keep me");
}

TEST_CASE_FIXTURE(World, "a staged prompt goes when it is cleared or its session is removed") {
    start("api", "echo ready; cat");
    expect_error({"prepare-prompt", "--text", "for whom?"}, ExitCode::bad_usage, "whom it is for");
    expect_error({"prepare-prompt", "api", "--text", " "}, ExitCode::bad_usage, "empty");
    run({"prepare-prompt", "api", "--text", "one"});
    CHECK(run({"prepare-prompt", "api", "--clear"}) == "cleared for api\n");
    expect_error({"editor-helper", "--session", "api", "file"}, ExitCode::failed, "no prompt is staged");

    run({"prepare-prompt", "api", "--text", "two"});
    run({"remove", "api"});
    start("api", "echo ready; cat");
    expect_error({"editor-helper", "--session", "api", "file"}, ExitCode::failed, "no prompt is staged");
}
