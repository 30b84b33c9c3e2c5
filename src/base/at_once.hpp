#pragma once

#include "base/error.hpp"
#include "base/task.hpp"

namespace muntin {

// Runs both as tasks, started in this order, until either has returned, and cancels the other. Neither may throw.
inline void race(const Callback& one, const Callback& other) {
    Condition ended;
    const auto running = [&](const Callback& body) {
        return Task([&] {
            body();
            ended.notify();
        });
    };
    const auto first = running(one);
    const auto second = running(other);
    ended.wait();
}

// Runs the work and throws its failure. Returns false if `await_stop` returned first, which cancels the work.
inline bool run_unless(const Callback& work, const Callback& await_stop) {
    bool finished = false;
    std::optional<Error> failure;
    race(
        [&] {
            failure = attempt(work);
            finished = true;
        },
        await_stop);
    if (failure)
        throw Error(*failure);
    return finished;
}

// Runs `work` on every item, each in a task of its own, until all have returned. It may not throw.
template <typename Items, typename Work>
void for_all_at_once(const Items& items, const Work& work) {
    auto left = std::size(items);
    Condition progress;
    TaskGroup tasks;
    for (const auto& item : items) {
        tasks.start([&] {
            work(item);
            --left;
            progress.notify();
        });
    }
    progress.wait_until([&] { return left == 0; });
}

// Runs each in a task of its own until all have returned, and then throws the failure that comes first in the list.
inline void all_at_once(const std::vector<Callback>& works) {
    std::vector<std::optional<Error>> failures(works.size());
    for_all_at_once(works, [&](const Callback& work) { failures[&work - works.data()] = attempt(work); });
    for (const auto& failure : failures) {
        if (failure)
            throw Error(*failure);
    }
}

} // namespace muntin
