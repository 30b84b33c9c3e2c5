#include "e2e/harness/landing_world.hpp"
#include "e2e/harness/running.hpp"

using namespace muntin;
using namespace muntin::test;
using op::LandOutcome;

TEST_CASE_FIXTURE(LandingWorld, "a task lands as one commit on a base that has moved, and nothing of it is left over") {
    task("api", "echo a >a; git add a; git commit -qm 'Add a'; echo b >b; git add b; git commit -qm 'Add b';"
                "echo new >readme; echo c >c; echo secret >.env");
    commit_on_main("echo theirs >theirs");
    scratch.write("app/notes", "mine\n");
    const auto landed = land({"api"});
    CHECK(landed.outcome == LandOutcome::landed);
    CHECK(landed.commit == git("rev-parse main"));
    CHECK(git("log --format=%s") == "api\nmoved\nfirst");
    CHECK(git("log -1 --format=%b") == "* Add a\n* Add b\n");
    CHECK(shell("cd app; cat a b c readme theirs notes") == "a\nb\nc\nnew\ntheirs\nmine");
    CHECK(git("status --short --ignored") == " M notes");
    CHECK(git("branch --format='%(refname:short)'") == "main");
    CHECK(lines_of(git("worktree list")).size() == 1);
    CHECK(list().empty());
    CHECK(status("api").archived);
    CHECK(contains(run({"audit"}), "landed on main"));
    CHECK(contains(git("log --all --format=%s"), "Add b"));
    CHECK(contains(run({"land", "api"}), "landed already"));
}

TEST_CASE_FIXTURE(LandingWorld,
                  "a rebase and a merge keep a task's commits, whatever the user's config says of merges") {
    git("config merge.ff only; git -C app config branch.main.mergeOptions --squash");
    task("api", "echo a >a; git add a; git commit -qm 'Add a'; echo b >b");
    task("web", "echo w >w; git add w; git commit -qm 'Add w'");
    task("one", "echo o >o; git add o; git commit -qm 'Add o' -m 'It says why.'");
    commit_on_main("echo theirs >theirs");
    land({"api", "--rebase", "--message", "Add b"});
    CHECK(git("log --format=%s") == "Add b\nAdd a\nmoved\nfirst");
    const auto before = git("rev-parse main web");
    land({"web", "--merge"});
    CHECK(git("rev-parse main^1 main^2") == before);
    CHECK(git("log -1 --format=%s") == "Merge branch 'web'");
    land({"one"});
    CHECK(git("log -1 --format=%B") == "Add o\n\nIt says why.\n");
    CHECK(git("status --short").empty());
    expect_error({"land", "api", "--merge", "--pr"}, ExitCode::bad_usage, "choose one");
}

TEST_CASE_FIXTURE(LandingWorld, "a task that is kept goes on from what landed, and can land again") {
    task("api", "echo one >readme; git commit -qam one; echo two >readme; git commit -qam two");
    land({"api", "--keep"});
    CHECK(status("api").live());
    commit_on_main("echo three >readme");
    scratch.write("app.worktrees/api/more", "more\n");
    land({"api", "--message", "More"});
    CHECK(git("show --format=%s --name-only") == "More\n\nmore");
}

TEST_CASE_FIXTURE(LandingWorld, "a task that lands twice names each commit after the prompt that began its work") {
    agent_task("api", "echo a >a");
    run({"send", "api", "--text", "Add a", "--wait"});
    SUBCASE("kept") {
        land({"api", "--keep"});
    }
    SUBCASE("restored") {
        land({"api"});
        run({"restore", "api"});
    }
    run({"send", "api", "--text", "Add b", "--wait"});
    run({"send", "api", "--text", "Go on", "--wait"});
    scratch.write("app.worktrees/api/b", "b\n");
    land({"api"});
    CHECK(git("log -2 --format=%s") == "Add b\nAdd a");
}

TEST_CASE_FIXTURE(LandingWorld, "a conflict changes nothing and is handed to the agent, while the other tasks land") {
    agent_task("api", "echo api >readme");
    task("web", "echo w >w");
    commit_on_main("echo theirs >readme");
    const auto several = attempt({"land", "api", "web", "--json"});
    CHECK(several.exit_code == 1);
    const auto results = protocol::from_json<std::vector<op::Landed>>(protocol::parse_json(several.output));
    REQUIRE(results.size() == 2);
    CHECK(results[0].conflicts == Words{"readme"});
    CHECK(results[1].outcome == LandOutcome::landed);
    CHECK(file("app/readme") == "theirs\n");

    CHECK(land({"api", "--rebase"}, ExitCode::failed).conflicts == Words{"readme"});
    CHECK(shell("cd app.worktrees/api; git status --short --branch; cat readme") == "## api\napi");
    CHECK(land({"api", "--ask-agent"}, ExitCode::failed).asked_agent);
    REQUIRE(eventually([&] { return !logged("api", "prompt").empty(); }));
    CHECK(contains(logged("api", "prompt").front(), "git merge main"));

    order("api", {{"state", "ready"}});
    run({"wait", "api", "--timeout", "20"});
    shell("cd app.worktrees/api; ! git merge main");
    expect_error({"land", "api"}, ExitCode::refused, "merge is unfinished");
    shell("cd app.worktrees/api; echo both >readme; git commit -qam resolved");
    land({"api"});
    CHECK(file("app/readme") == "both\n");
}

TEST_CASE_FIXTURE(LandingWorld, "the message of a landing that met a conflict is kept for the next try") {
    task("api", "echo api >readme");
    commit_on_main("echo theirs >readme");
    land({"api", "--message", "feat: own words\n\nAnd a body."}, ExitCode::failed);
    shell("cd app.worktrees/api; ! git merge -q main; echo both >readme; git commit -qam resolved; echo a >a");
    land({"api"});
    CHECK(git("log -1 --format=%s/%b") == "feat: own words/And a body.\n");
}

TEST_CASE_FIXTURE(LandingWorld,
                  "a file that the user keeps out of git does not land, though the task has unignored it") {
    scratch.write("app/.env", "key\n");
    task("api", "echo key >.env; echo build >.gitignore");
    git("checkout -q -b elsewhere");
    const auto first = git("rev-parse main api");
    expect_error({"land", "api"}, ExitCode::refused, "it would commit .env");
    CHECK(git("rev-parse main api") == first);

    shell("cd app.worktrees/api; git add -A; git commit -qm all");
    expect_error({"land", "api"}, ExitCode::refused, "it would commit .env");
    shell("cd app.worktrees/api; git rm -q --cached .env; echo .env >>.gitignore; git commit -qam mend");
    expect_error({"land", "api", "--rebase"}, ExitCode::refused, "out of the task's commits");
    land({"api"});
    CHECK(git("log --format= --name-only main -- .env").empty());
}

TEST_CASE_FIXTURE(LandingWorld, "only the tree that passed the check lands, also if the base moves while that runs") {
    scratch.write("bin/check", "#!/bin/sh\ngit rev-parse 'HEAD^{tree}' >>~/checked\n. ~/during-check\n");
    configure(R"({"check": ["check"]})");
    task("api", "echo a >a");
    const auto first = git("rev-parse main");

    scratch.write("during-check", "echo '3 tests failed'; exit 7");
    const auto failed = land({"api"}, ExitCode::failed);
    CHECK(failed.outcome == LandOutcome::check_failed);
    CHECK(contains(failed.prompt.value_or(""), "3 tests failed"));
    scratch.write("during-check", "echo edited >a");
    expect_error({"land", "api"}, ExitCode::refused, "a changed while the check ran");
    CHECK(git("rev-parse main") == first);

    scratch.write("during-check",
                  "echo >coverage; cd ~/app; [ -e late ] || { echo >late; git add late; git commit -qm late; }");
    CHECK(contains(join(land({"api"}).notes, "; "), "coverage appeared during the check"));
    CHECK(git("log --format=%s") == "api\nlate\nfirst");
    CHECK(git("rev-parse 'main^{tree}'") == shell("tail -n 1 checked"));
    CHECK_FALSE(has("app/coverage"));
    CHECK(has("app.worktrees/api/coverage"));
    CHECK_FALSE(status("api").archived);
}

TEST_CASE_FIXTURE(LandingWorld,
                  "landing is refused for an agent in mid-turn, an untrusted check and a session that is no task") {
    agent_task("api", "echo a >a");
    order("api", {{"state", "busy"}});
    REQUIRE(reaches("api", protocol::State::busy));
    expect_error({"land", "api"}, ExitCode::refused, "in the middle of its work");
    CHECK(git("rev-parse api") == git("rev-parse main"));
    run({"stop", "api"});
    scratch.write("app/muntin.json", R"({"check": ["true"]})");
    expect_error({"land", "api"}, ExitCode::refused, "trust");
    start("plain", "echo ready; exec cat");
    expect_error({"land", "plain"}, ExitCode::refused, "is no task");
    expect_error({"land", "api", "typo"}, ExitCode::no_such_target, "typo");
}

TEST_CASE_FIXTURE(LandingWorld, "landing overwrites no modified, untracked or ignored file in the base's checkout") {
    git("config merge.autoStash true");
    task("api", "echo new >readme; echo a >a; mkdir d; echo >d/f; echo theirs >.env; git add -f .env");
    const auto first = git("rev-parse main");
    for (const std::string name : {"readme", "a", ".env", "d", "a/inner"}) {
        scratch.write("app/" + name, "mine\n");
        expect_error({"land", "api"}, ExitCode::refused,
                     name == ".env" ? "would commit .env" : "would overwrite " + name + " in");
        CHECK(file("app/" + name) == "mine\n");
        CHECK(git("rev-parse main") == first);
        git("reset -q --hard; git -C app clean -qxfd");
    }
    shell("cd app; GIT_SEQUENCE_EDITOR='sed -i.old s/^pick/edit/' git rebase -qi --root");
    expect_error({"land", "api"}, ExitCode::refused, "being rebased");
}

TEST_CASE_FIXTURE(LandingWorld, "bringing a branch up to date overwrites no ignored file in its own worktree") {
    task("api", "echo secret >.env; git add -f .env; git commit -qm oops; git rm -q --cached .env; git commit -qm out; "
                "echo a >a");
    commit_on_main("echo theirs >theirs");
    expect_error({"land", "api", "--rebase"}, ExitCode::refused, "would overwrite .env");
    commit_on_main("echo theirs >.env; git add -f .env");
    expect_error({"land", "api"}, ExitCode::refused, "would overwrite .env");
    CHECK(file("app.worktrees/api/.env") == "secret\n");
}

TEST_CASE_FIXTURE(LandingWorld, "the user's hooks and signing apply, and a hook that says no leaves all as it was") {
    shell("ssh-keygen -q -t ed25519 -N '' -f key; cd app; git config gpg.format ssh; git config user.signingKey ~/key");
    task("api", "echo a >a; git add a; git commit -qm a; echo new >readme; git commit -qam b");
    git("config commit.gpgSign true");
    const auto before = git("rev-parse main api");
    hook("commit-msg", "grep -q '^fix: ' \"$1\" || { echo 'say what kind it is'; exit 1; }");
    CHECK(contains(land({"api"}, ExitCode::failed).output.unescaped(), "say what kind it is"));
    CHECK(git("rev-parse main api") == before);

    hook("reference-transaction", "! grep -q ' refs/heads/main$'");
    expect_error({"land", "api", "--message", "fix: it"}, ExitCode::failed, "aborted by hook");
    CHECK(git("rev-parse main api") == before);
    CHECK(git("status --short").empty());

    hook("reference-transaction", "true");
    hook("pre-commit", "echo formatted >a; git add a");
    land({"api", "--message", "fix: it"});
    CHECK(contains(git("cat-file commit main"), "SSH SIGNATURE"));
    CHECK(file("app/a") == "formatted\n");
    CHECK(git("status --short").empty());
}

TEST_CASE_FIXTURE(LandingWorld, "hooks in a folder that ignores itself, as Husky's does, run in a task too") {
    scratch.write("app/.husky/_/.gitignore", "*");
    scratch.write("app/.husky/_/pre-commit", "#!/bin/sh\necho 'not this one'; exit 1");
    shell("chmod +x app/.husky/_/pre-commit; git -C app config core.hooksPath .husky/_");
    task("api", "echo a >a");
    CHECK(shell("git -C app.worktrees/api status --short") == "?? a");
    CHECK(contains(land({"api"}, ExitCode::failed).output.unescaped(), "not this one"));
}

TEST_CASE_FIXTURE(LandingWorld, "a trailer that a hook adds does not make a squash repeat its title") {
    scratch.write("app/.git/hooks/commit-msg",
                  "#!/bin/sh\ngrep -q ^Change-Id \"$1\" || printf '\\nChange-Id: I1\\n' >>\"$1\"\n");
    task("api", "echo a >a; git add a; git commit -qm 'Add a'; echo b >b");
    CHECK(land({"api"}).outcome == LandOutcome::landed);
    CHECK(git("log -1 --format=%B") == "Add a\n\nChange-Id: I1\n");
}

TEST_CASE_FIXTURE(LandingWorld, "a message that starts like a comment is kept, whatever commit.cleanup says") {
    git("config commit.cleanup strip");
    task("api", "echo a >a");
    land({"api", "--message", "#123 crash on start"});
    CHECK(git("log -1 --format=%s main") == "#123 crash on start");
}

TEST_CASE_FIXTURE(LandingWorld, "landing says when it has cleared away a task that had nothing to land") {
    task("api", "true");
    CHECK(contains(run({"land", "api"}), "was cleared away"));
}

TEST_CASE_FIXTURE(LandingWorld, "the base's check is not skipped because the user's checkout is on an older branch") {
    git("branch older");
    scratch.write("app/muntin.json", R"({"check": ["false"]})");
    git("add muntin.json; git -C app commit -qm check");
    task("api", "echo a >a");
    git("switch -q older");
    expect_error({"land", "api"}, ExitCode::refused, "has a check");
    land({"api", "--base", "older"});
}

TEST_CASE_FIXTURE(LandingWorld, "landing a second session in a task's worktree names the task") {
    task("api", "echo a >a");
    run({"new", "guest", "--cwd", path("app.worktrees/api"), "--", "cat"});
    expect_error({"land", "guest"}, ExitCode::refused, "`muntin land api`");
}

TEST_CASE_FIXTURE(LandingWorld, "lands that start together take turns") {
    for (const std::string name : {"one", "two", "three"})
        task(name, "echo >" + name);
    const Running one(*this, {"land", "one"});
    const Running two(*this, {"land", "two", "--rebase"});
    const Running three(*this, {"land", "three"});
    for (const auto* each : {&one, &two, &three})
        CHECK(each->await().errors == "");
    CHECK(git("ls-files") == ".gitignore\nnotes\none\nreadme\nthree\ntwo");
    CHECK(git("status --short").empty());
}

TEST_CASE_FIXTURE(LandingWorld, "conflict markers land only in a file that is said to hold them") {
    task("api", R"(printf '<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n' >sample; printf 'License\n=======\n' >doc)");
    expect_error({"land", "api"}, ExitCode::refused, "conflict markers in sample;");
    shell("echo 'sample conflict-marker-size=32' >app.worktrees/api/.gitattributes");
    land({"api"});
    CHECK(has("app/sample"));
}
