#include "e2e/harness/examples.hpp"
#include "e2e/harness/world.hpp"

using namespace muntin;
using namespace muntin::test;

namespace {

std::string example_in(const std::string& help) {
    constexpr std::string_view heading = "Example: ";
    const auto start = help.find(heading);
    REQUIRE_MESSAGE(start != std::string::npos, help);
    return std::string(lines_of(std::string_view(help).substr(start + heading.size())).at(0));
}

} // namespace

TEST_CASE_FIXTURE(World, "--help lists each command once under what it is for, with the everyday ones first") {
    const auto help = run({"--help"});
    const auto commands = run({"complete", "--", ""});
    for (const auto command : lines_of(commands)) {
        const auto line = "\n  " + std::string(command) + "  ";
        CHECK_MESSAGE(contains(help, line), command);
        CHECK(help.find(line) == help.rfind(line));
    }
    CHECK(contains(help.substr(0, help.find("\n\n", help.find("Every day:"))), "\n  task  "));
    CHECK_FALSE(contains(help, "\nMore:"));
}

TEST_CASE_FIXTURE(World, "every --help has an example of its command, and the example works") {
    CHECK(fault_of({"muntin --help", example_in(run({"--help"}))}) == "");
    const auto commands = run({"complete", "--", ""});
    CHECK(lines_of(commands).size() > 30);
    for (const auto line : lines_of(commands)) {
        const std::string command(line);
        const auto example = example_in(run({command, "--help"}));
        CHECK_MESSAGE(contains(example, "muntin " + command), command);
        CHECK(fault_of({example, example}) == "");
    }
}

TEST_CASE_FIXTURE(World, "a span of time may have a unit, and an unknown unit is named") {
    run({"new", "api", "--", "true"});
    for (const auto* span : {"30", "0.5m", "30s", "1h"})
        CHECK_MESSAGE(attempt({"wait", "api", "--state", "exited", "--timeout", span}).exit_code == 0, span);
    run({"new", "web", "--", "cat"});
    expect_error({"wait", "web", "--state", "exited", "--timeout", "0.001m"}, ExitCode::timed_out, "");
    expect_error({"wait", "web", "--timeout", "3days"}, ExitCode::bad_usage, "days");
}
