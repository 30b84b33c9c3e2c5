#pragma once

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

} // namespace muntin
