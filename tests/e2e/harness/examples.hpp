#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace muntin::test {

// Lines of shell that muntin's users are shown.
struct Example {
    // "docs/fleet.md:23"
    std::string place;
    std::string script;
};

// One for each ```sh block that runs muntin, with the statements that do so and those that set variables for them.
std::vector<Example> examples_in(const std::string& name, std::string_view markdown);

// Runs it in a pane of a new world, which tests/e2e/examples/stage.bash furnishes. Returns why it failed, or nothing.
std::string fault_of(const Example& example);

} // namespace muntin::test
