#include "base/command.hpp"
#include "base/scheduling.hpp"

#include <doctest/doctest.h>

using namespace muntin;

#ifdef __linux__
TEST_CASE("a program that we start is scheduled as it would have been without our prompt wake-ups") {
    const auto scheduling_of_child = [] {
        return run_command({{"grep", "-E", "^(se.slice|policy|prio) ", "/proc/self/sched"}}).output;
    };
    const auto before = scheduling_of_child();
    ask_for_prompt_wakeups();
    CHECK(scheduling_of_child() == before);
}
#endif
