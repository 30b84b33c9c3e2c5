#include "base/format.hpp"
#include "e2e/harness/landing_world.hpp"

using namespace muntin;
using namespace muntin::test;

TEST_CASE_FIXTURE(LandingWorld, "what the base has dropped since the task began does not come back with it") {
    commit_on_main("echo f >feature; echo key >secret");
    task("api", "echo a >own");
    agent_task("web", "echo web >feature");
    shell("cd app; git rm -q secret; echo better >feature; git commit -qa --amend --no-edit");
    CHECK(worktrees().front().new_files.first == Words{"own"});
    CHECK_FALSE(contains(run({"diff", "api"}), "secret"));

    CHECK(contains(join(land({"api", "--message", "Own"}).notes, ""), "only its own commits were taken"));
    CHECK(git("ls-tree --name-only main feature own secret") == "feature\nown");
    CHECK(git("log --format=%s main") == "Own\nmoved\nfirst");
    CHECK(file("app/feature") == "better\n");
    CHECK(contains(land({"web"}, ExitCode::failed).prompt.value(), "`git rebase --onto main "));
}

TEST_CASE_FIXTURE(LandingWorld, "what the user has taken out of a landed task does not come back when it lands again") {
    task("api", "echo a >a; echo debug >debug");
    land({"api"});
    shell("cd app; git rm -q debug; git commit -q --amend --no-edit");
    run({"restore", "api"});
    scratch.write("app.worktrees/api/more", "more\n");
    CHECK_FALSE(contains(run({"diff", "api"}), "debug"));
    land({"api", "--message", "More"});
    CHECK(git("show --format=%s --name-only") == "More\n\nmore");
}

TEST_CASE_FIXTURE(LandingWorld, "a landing that the user has undone can be made again") {
    task("api", "echo a >a");
    land({"api"});
    // The next commit has the same author and date, as a rewritten one would.
    shell("cd app; git reset -q --hard HEAD~; echo b >b; git add b; git commit -qC ORIG_HEAD");
    run({"restore", "api"});
    CHECK(contains(run({"diff", "api", "--stat"}), "1 file"));
    land({"api"});
    CHECK(file("app/a") == "a\n");
}

TEST_CASE_FIXTURE(LandingWorld, "two undone landings with others' work between them are not landed in part") {
    task("api", "echo a >a");
    const auto first = git("rev-parse main");
    land({"api", "--keep"});
    commit_on_main("echo key >secret");
    scratch.write("app.worktrees/api/b", "b\n");
    land({"api", "--keep"});
    git("reset -q --hard " + first);
    expect_error({"land", "api"}, ExitCode::refused, "git rebase -i --no-ff main");
    shell("cd app.worktrees/api; GIT_SEQUENCE_EDITOR='sed -i.old 2d' git rebase -q -i --no-ff main");
    land({"api"});
    CHECK(git("diff --name-only " + first) == "a\nb");
}

TEST_CASE_FIXTURE(LandingWorld, "a stacked task that has landed with the one beneath it can go on and land") {
    task("api", "echo a >a");
    land({"api", "--keep"});
    run({"new", "web", "--cwd", "app.worktrees/api", "--worktree", "web", "--", "cat"});
    shell("cd app.worktrees; echo w >web/w; cd api; echo b >b; git add b; git commit -qm More");
    land({"web", "--keep"});
    land({"api"});
    scratch.write("app.worktrees/web/w", "w\nmore\n");
    land({"web"});
    CHECK(git("show --format= --name-only") == "w");
    CHECK(file("app/w") == "w\nmore\n");
}

TEST_CASE_FIXTURE(LandingWorld, "an undone landing is made again without what was dropped from under it") {
    for (const std::string method : {"squash", "rebase", "merge"}) {
        CAPTURE(method);
        task(method,
             formatted("echo a >{0}; git add .; git commit -qm One; echo b >>{0}; git commit -qam Two", method));
        const auto before = git("rev-parse main");
        commit_on_main("echo key >secret");
        land({method, "--" + method});
        git("reset -q --hard " + before);
        run({"restore", method});
        CHECK_FALSE(contains(run({"diff", method}), "secret"));
        land({method, "--" + method});
        CHECK(git("diff --name-only " + before) == method);
        CHECK(file("app/" + method) == "a\nb\n");
    }
}

TEST_CASE_FIXTURE(LandingWorld, "what the base has dropped does not come back with a task that had merged it") {
    task("api", "echo own >own; echo api >readme; git add .; git commit -qm Own");
    commit_on_main("echo theirs >readme");
    commit_on_main("echo key >secret");
    shell("cd app.worktrees/api; ! git merge -q main; echo both >readme; git commit -qam resolved");
    git("reset -q --hard HEAD~");
    CHECK_FALSE(contains(run({"diff", "api"}), "secret"));
    CHECK(contains(join(land({"api"}).notes, ""), "only its own commits were taken"));
    CHECK(git("show --format=%s --name-only") == "Own\n\nown\nreadme");
    CHECK(file("app/readme") == "both\n");
}

TEST_CASE_FIXTURE(LandingWorld, "what a task has pulled from upstream does not land as its own work") {
    shell("git clone -q app hub; cd app; git remote add origin ~/hub; git fetch -q; git branch -q -u origin/main");
    task("api", "echo a >a; git add .; git commit -qm Own");
    shell("cd hub; echo t >theirs; git add .; git -c user.name=a -c user.email=a@example.com commit -qm Theirs");
    shell("cd app.worktrees/api; git pull -q --rebase origin main");
    expect_error({"land", "api"}, ExitCode::refused, "pull 'main' first");
    git("pull -q --ff-only");
    land({"api"});
    CHECK(git("show --format=%s --name-only") == "Own\n\na");
}

TEST_CASE_FIXTURE(LandingWorld, "a base that was rebased and lost nothing is not said to lack a commit") {
    commit_on_main("echo f >feature");
    task("api", "echo a >a");
    shell("cd app; git checkout -q -b theirs main~; echo t >t; git add t; git commit -qm t; git rebase -q theirs main");
    CHECK(land({"api"}).notes.empty());
    CHECK(git("rev-list --count main") == "4");
}

TEST_CASE_FIXTURE(LandingWorld,
                  "a task that stands on another shows and lands only its own work once that has landed") {
    task("lower", "echo one >list; git add list; git commit -qm one; echo two >>list; git commit -qam two");
    run({"new", "upper", "--cwd", "app.worktrees/lower", "--worktree", "upper", "--", "cat"});
    shell("echo three >>app.worktrees/upper/list");
    commit_on_main("echo theirs >theirs");
    land({"lower"});
    CHECK(contains(run({"diff", "upper"}), " two\n+three"));
    CHECK_FALSE(status("upper").conflicts);
    land({"upper"});
    CHECK(file("app/list") + file("app/theirs") == "one\ntwo\nthree\ntheirs\n");
}
