#pragma once

#include "support/scratch.hpp"

namespace muntin::test {

// Puts tests/mocks/mock_agent on the scratch home's PATH, with rules for it, as two agents: "mock", and "hooked", which
// also runs hooks and so has replies.
void install_mock_agents(const Scratch& scratch);

} // namespace muntin::test
