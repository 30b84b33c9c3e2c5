#pragma once

#include "base/loop.hpp"

namespace muntin::test {

// Long enough for a loaded machine; a test that passes never waits it out.
inline constexpr Duration patience = std::chrono::seconds(20);

// Runs the loop until `holds`, for things that another process does without telling us.
bool eventually(const std::function<bool()>& holds, Duration limit = patience);

} // namespace muntin::test
