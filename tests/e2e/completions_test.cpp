#include "e2e/harness/user_terminal.hpp"

using namespace muntin;
using namespace muntin::test;

TEST_CASE_FIXTURE(World, "Tab completes commands, flags, sessions and profiles in each real shell") {
    start("api-server", "echo ready; exec cat");
    configure(R"({"profiles": {"reviewer": {"command": "cat"}}})");
    const std::vector<std::pair<Words, std::string>> shells{
        {{"bash", "--norc", "-i"}, "source <(muntin completions bash)"},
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
    }
}

TEST_CASE_FIXTURE(World, "completing never starts a runtime") {
    CHECK(run({"complete", "--", "status", ""}).empty());
    CHECK(run({"complete", "--", "runtime", "sta"}) == "start\nstatus\n");
    CHECK(runtime_pid() == 0);
}

TEST_CASE_FIXTURE(World, "every command has help with an example") {
    const auto commands = run({"complete", "--", ""});
    CHECK(lines_of(commands).size() > 30);
    for (const auto command : lines_of(commands)) {
        const auto help = run({std::string(command), "--help"});
        CHECK_MESSAGE(contains(help.substr(help.find("Example: ")), "muntin " + std::string(command)), command);
    }
}
