#pragma once

#include "base/task.hpp"

namespace muntin::bench {

// Lets time pass while every display is drained. For the pace of a measurement, not for waiting on a result.
inline void pause_for(Duration duration) {
    Condition().wait(after(duration));
}

inline constexpr Duration key_interval = std::chrono::milliseconds(30);

// Long enough for the slowest product's longest flood on a busy machine.
inline constexpr Duration patience = std::chrono::seconds(30);

} // namespace muntin::bench
