#include "runtime/sessions/life_cycle.hpp"

#include <doctest/doctest.h>

using muntin::runtime::LifeCycle;

TEST_CASE("a run that was asked to stop, or had failed, does not count as interrupted") {
    LifeCycle killed;
    LifeCycle stopped;
    LifeCycle failed;
    stopped.ask_to_stop();
    failed.fail("no such program");
    for (auto* life : {&killed, &stopped, &failed})
        life->end(143, true);
    CHECK((killed.facts().interrupted && !killed.facts().stopped));
    CHECK((stopped.facts().stopped && !stopped.facts().interrupted && !stopped.stopping()));
    CHECK((failed.facts().failure && !failed.facts().interrupted));
    killed.ask_to_stop();
    CHECK((!killed.facts().interrupted && !killed.facts().stopped));
}

TEST_CASE("stored facts that cannot be true of a phase are dropped") {
    const auto facts = LifeCycle({.ticket = 4, .exit_code = 1, .stopped = true, .archived = true}).facts();
    CHECK((facts.ticket == 4 && !facts.exit_code && !facts.stopped && !facts.archived));
}
