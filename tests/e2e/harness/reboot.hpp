#pragma once

#include "e2e/harness/world.hpp"

namespace muntin::test {

// Sends the signal to this world's runtime, its hosts and all that they started, and waits until they have gone.
void reboot(const World& world, int signal);

// The same with SIGKILL, for the runtime and its standby, so that only a client starts the next.
void kill_runtime(const World& world);

} // namespace muntin::test
