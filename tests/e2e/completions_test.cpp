#include "e2e/harness/landing_world.hpp"
#include "e2e/harness/user_terminal.hpp"

using namespace muntin;
using namespace muntin::test;

TEST_CASE_FIXTURE(World, "Tab completes commands, flags, sessions, profiles and layouts in each real shell") {
    start("api-server", "echo ready; exec cat");
    configure(R"({"profiles": {"reviewer": {"command": "cat"}}, "layouts": {"pair": {"session": "api-server"}}})");
    const std::vector<std::pair<Words, std::string>> shells{
        {{"bash", "--norc", "-i"}, R"sh(eval "$(muntin completions bash)")sh"},
        {{"zsh", "-f", "-i"}, "autoload compinit; compinit -u -D; source <(muntin completions zsh)"},
        {{"fish", "--no-config", "-i"}, "muntin completions fish | source"}};
    for (const auto& [shell, setup] : shells) {
        UserTerminal terminal(*this, shell);
        terminal.press(setup + "; echo loaded'!'\r");
        REQUIRE(terminal.shows("loaded!"));
        terminal.press("muntin stat\tapi\t--js\t\r");
        CHECK(terminal.shows(R"({"name":"api-server")"));
        terminal.press("muntin new --prof\trev\t");
        CHECK(terminal.shows("muntin new --profile reviewer"));
        terminal.press("\x15muntin new --cwd=. --profile=rev\t--spl\t");
        CHECK(terminal.shows("muntin new --cwd=. --profile=reviewer --split"));
        terminal.press("\x15muntin --from wezterm:7 lay\tpa\t--work\t");
        CHECK(terminal.shows("muntin --from wezterm:7 layout pair --workspace"));
    }
}

TEST_CASE_FIXTURE(World, "completing never starts a runtime") {
    CHECK(run({"complete", "--", "status", ""}).empty());
    CHECK(run({"complete", "--", "runtime", "sta"}) == "start\nstatus\n");
    CHECK(runtime_pid() == 0);
}

TEST_CASE_FIXTURE(World, "values are completed from the config that the line names, and from muntin's own lists") {
    scratch.write("other.json", R"({"profiles": {"elsewhere": {"command": "cat"}}})");
    CHECK(run({"complete", "--", "--config", "other.json", "new", "--profile", "else"}) == "elsewhere\n");
    CHECK(run({"complete", "--", "wait", "api", "--state", "b"}) == "busy\nblocked\n");
    CHECK(run({"complete", "--", "--multiplexer", "n"}) == "none\n");
    CHECK(run({"complete", "--", "bindings", "n"}).empty());
    CHECK(run({"complete", "--", "--foc"}) == "--focus\n");
    CHECK(run({"complete", "--", "send", "--he"}) == "--help\n");
    CHECK(run({"complete", "--", "new", "--", "--he"}).empty());
}

TEST_CASE_FIXTURE(LandingWorld, "a task in the trash is offered to restore and not to land, and a base is a branch") {
    task("api", "true");
    task("web", "true");
    run({"discard", "web"});
    CHECK(run({"complete", "--", "land", ""}) == "api\n");
    CHECK(run({"complete", "--", "restore", ""}) == "web\n");
    CHECK(run({"complete", "--", "status", ""}) == "api\nweb\n");
    CHECK(shell("cd app; muntin complete -- land api --base m") == "main");
    expect_error({"check", "web"}, ExitCode::failed, "`muntin restore web`");
}
