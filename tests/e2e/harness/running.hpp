#pragma once

#include "base/task.hpp"
#include "e2e/harness/world.hpp"

namespace muntin::test {

// A command that runs while the test goes on.
struct Running {
    Running(const World& world, const Words& arguments) : task([&, arguments] { result = world.attempt(arguments); }) {}

    CommandResult await() const {
        REQUIRE(eventually([this] { return result.has_value(); }));
        return result.value();
    }

    std::optional<CommandResult> result;
    Task task;
};

} // namespace muntin::test
