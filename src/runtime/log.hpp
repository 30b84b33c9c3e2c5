#pragma once

#include "base/error.hpp"

#include <string>

namespace muntin::runtime {

inline constexpr long largest_log = 1 << 20;

// Adds a line to the runtime's log, which starts afresh when it is full.
void log_line(const std::string& text);

// For work that the runtime can go on without, and whose failure nobody is there to hear. The log says "could not
// `what`", with the reason.
template <typename Action>
void best_effort(std::string_view what, Action&& action) {
    if (const auto failure = attempt(std::forward<Action>(action)))
        log_line("could not " + std::string(what) + ": " + failure->what());
}

} // namespace muntin::runtime
