#include "base/format.hpp"
#include "e2e/harness/landing_world.hpp"
#include "e2e/harness/user_terminal.hpp"
#include "support/locations.hpp"

using namespace muntin;
using namespace muntin::test;

namespace {

// The real gh sends every request to the mock's socket, and its host's name leads nowhere but to this machine.
struct WithGitHub : LandingWorld {
    WithGitHub() {
        scratch.write(".config/gh/config.yml", formatted("http_unix_socket: {}\n", path("github").native()));
        environment["GH_HOST"] = "github.localhost";
        environment["GH_TOKEN"] = environment["GH_ENTERPRISE_TOKEN"] = "dummy";
        shell("git clone -q --bare app hub.git; cd app; git remote add origin http://github.localhost/acme/app.git;"
              "git remote set-url --push origin ~/hub.git");
        REQUIRE(eventually([this] { return has("github"); }));
    }

    void change_request(const json::object& changes) const {
        auto request = protocol::parse_json(file("request"));
        for (const auto& change : changes)
            request.at(change.key()) = change.value();
        scratch.write("request", protocol::json_text(request));
    }

    Process api{{.arguments = {"python3", test_file("mocks/mock_github.py"), path("github"), path("request")},
                 .environment = environment}};
};

} // namespace

TEST_CASE_FIXTURE(LandingWorld, "a message that a hook turns down is shown, and another can be written") {
    hook("commit-msg", "grep -q '^fix:' \"$1\"");
    task("api", "echo a >new.txt");
    CHECK(contains(attempt({"land", "api"}).output, "the commit's message was 'api'"));
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("api"));
    terminal.press("M");
    REQUIRE(terminal.shows("new.txt"));
    terminal.press_apart({"y"});
    REQUIRE(terminal.shows("The commit's message was 'api'"));
    REQUIRE(terminal.answer_until("e", [&] { return contains(terminal.text(), "made from the task"); }));
    terminal.press_apart({"\x15"
                          "fix: add a file",
                          "\r"});
    CHECK(eventually([&] { return git("log -1 --format=%s main") == "fix: add a file"; }));
}

TEST_CASE_FIXTURE(LandingWorld, "a narrow terminal shows every way to land") {
    task("api", "echo a >a");
    UserTerminal terminal(*this, test::muntin({}), {50, 20});
    REQUIRE(terminal.shows("api"));
    terminal.press("M");
    for (const auto* key : {"[y] land", "[r] by rebase", "[m] by merge", "[p] pull request", "[e] write the message"})
        CHECK(terminal.shows(key));
}

TEST_CASE_FIXTURE(LandingWorld, "M lists the new files and lands the marked tasks, while the dashboard stays free") {
    scratch.write("bin/check", "#!/bin/sh\nuntil [ -e ~/go ]; do sleep 0.05; done\n");
    configure(R"({"check": ["check"]})");
    task("api", "echo a >committed.txt; git add .; git commit -qm a; echo b >stray.txt");
    task("web", "echo w >readme");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("web"));
    terminal.press_apart({"m", "j", "m", "M"});
    REQUIRE(terminal.shows("Land api and web?"));
    REQUIRE(terminal.shows("committed.txt"));
    CHECK(terminal.shows("stray.txt"));
    terminal.press_apart({"y"});
    REQUIRE(terminal.shows("running the check"));
    terminal.press_apart({"q"});
    REQUIRE(terminal.shows("goes on in the background"));
    terminal.press_apart({"n"});
    scratch.write("go", "");
    REQUIRE(terminal.shows("web landed on main"));
    CHECK(file("app/stray.txt") + file("app/readme") == "b\nw\n");
    CHECK(list().empty());
}

TEST_CASE_FIXTURE(
    LandingWorld,
    "one key hands a conflict to the agent, X says what a worktree holds and discards it, and T restores it") {
    agent_task("api", "echo api >readme; echo secret >.env");
    commit_on_main("echo theirs >readme");
    UserTerminal terminal(*this, test::muntin({}), {80, 24});
    REQUIRE(terminal.shows("api"));
    terminal.press_apart({"M"});
    REQUIRE(terminal.shows("[y] land"));
    terminal.press_apart({"y"});
    REQUIRE(terminal.shows("It conflicts with main in readme."));
    terminal.press_apart({"y"});
    CHECK(eventually([&] { return logged("api", "prompt").size() == 1; }));

    terminal.press_apart({"X"});
    REQUIRE(terminal.shows("The worktree of api holds 1 commit, ignored: .env."));
    terminal.press_apart({"d"});
    REQUIRE(terminal.shows("T brings it back"));
    CHECK(worktrees().at(0).state == op::WorktreeState::trashed);

    terminal.press_apart({"T"});
    REQUIRE(terminal.shows("discarded in app"));
    terminal.press_apart({"\r"});
    REQUIRE(terminal.shows("api is back in"));
    CHECK(file("app.worktrees/api/.env") == "secret\n");
    terminal.press_apart({"T"});
    CHECK(terminal.shows("the trash is empty"));
}

TEST_CASE_FIXTURE(LandingWorld,
                  "a signing key's passphrase is asked for on the terminal of the command or the dashboard") {
    task("api", "echo a >a");
    task("web", "echo w >w");
    shell("ssh-keygen -q -t ed25519 -N sesame -f key; cd app; git config gpg.format ssh; "
          "git config user.signingKey ~/key; git config commit.gpgSign true");
    expect_error({"land", "api"}, ExitCode::failed, "could not sign");
    {
        UserTerminal terminal(*this, test::muntin({"land", "api"}));
        REQUIRE(terminal.shows("passphrase"));
        terminal.press("sesame\r");
        CHECK(terminal.shows("landed on main"));
    }
    shell("cd app.worktrees/web; git merge -q main");
    UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("web"));
    terminal.press_apart({"M"});
    REQUIRE(terminal.shows("[y] land"));
    terminal.press_apart({"y"});
    REQUIRE(terminal.shows("passphrase"));
    terminal.press("sesame\r");
    CHECK(terminal.shows("web landed on main"));
    CHECK(contains(git("cat-file commit main"), "SSH SIGNATURE"));
    CHECK(contains(git("cat-file commit main~"), "SSH SIGNATURE"));
}

TEST_CASE_FIXTURE(LandingWorld, "a passphrase question that is broken off does not leave the shell's terminal raw") {
    task("api", "echo a >a");
    // Like a pinentry, it still has the terminal in its own modes when gpg has ended.
    scratch.write("bin/signer", R"(#!/bin/sh
[ -n "$GPG_TTY" ] || exit 1
stty -icanon -echo <"$GPG_TTY"
exit 1
)");
    shell("cd app; git config gpg.program signer; git config commit.gpgSign true");
    UserTerminal terminal(*this, {"sh", "-c", shell_line(test::muntin({})) + "; stty -a >~/modes; echo left; cat"});
    REQUIRE(terminal.shows("api"));
    terminal.press("M");
    REQUIRE(terminal.shows("[y] land"));
    terminal.press_apart({"y"});
    REQUIRE(terminal.shows("could not sign"));
    terminal.press_apart({"q"});
    REQUIRE(terminal.shows("left"));
    CHECK(contains(file("modes"), " icanon"));
}

TEST_CASE_FIXTURE(WithGitHub, "what a gh that fails has said is passed on whole") {
    task("api", "echo a >a");
    std::filesystem::remove(path("bin/gh"));
    scratch.write("bin/gh", "#!/bin/sh\necho 'HTTP 401: Bad credentials, so log in again' >&2; exit 1\n");
    expect_error({"land", "api", "--pr"}, ExitCode::failed, "gh failed: HTTP 401: Bad credentials, so log in again");
}

TEST_CASE_FIXTURE(WithGitHub,
                  "--pr pushes the branch and opens one pull request, whose checks and merge the row shows") {
    task("api", "echo a >a");
    const auto first = git("rev-parse main");
    CHECK(land({"api", "--pr", "--message", "--Add a\n\nIt says why."}).pull_request.value().number == 7);
    const auto request = protocol::parse_json(file("request"));
    CHECK(request.at("title") == "--Add a");
    CHECK(request.at("body") == "It says why.");
    CHECK(request.at("baseRefName") == "main");
    CHECK(request.at("headRefName") == "api");

    scratch.write("app.worktrees/api/a", "more\n");
    change_request(
        {{"checks",
          json::array{json::object{{"__typename", "CheckRun"}, {"status", "COMPLETED"}, {"conclusion", "SUCCESS"}},
                      json::object{{"__typename", "CheckRun"}, {"status", "IN_PROGRESS"}}}}});
    CHECK(land({"api", "--pr"}).pull_request.value().checks == protocol::CheckState::running);
    CHECK(shell("git -C hub.git show api:a") == "more");
    CHECK(git("rev-parse main") == first);
    CHECK(status("api").live());

    change_request({{"checks", json::array{json::object{{"__typename", "StatusContext"}, {"state", "FAILURE"}}}}});
    CHECK(UserTerminal(*this, test::muntin({})).shows("PR #7 failed"));
    change_request({{"state", "MERGED"}});
    CHECK(UserTerminal(*this, test::muntin({})).shows("PR #7 merged"));
}
