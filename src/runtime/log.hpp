#pragma once

#include <string>

namespace muntin::runtime {

inline constexpr long largest_log = 1 << 20;

// Adds a line to the runtime's log, which starts afresh when it is full.
void log_line(const std::string& text);

} // namespace muntin::runtime
