#pragma once

#include "protocol/session_info.hpp"
#include "runtime/journal/journal.hpp"

namespace muntin::runtime {

// Publishes how a session has changed. One with no name stands for the time before it began, or after it was forgotten.
void publish_changes(Journal& journal, const protocol::SessionInfo& before, const protocol::SessionInfo& now);

} // namespace muntin::runtime
