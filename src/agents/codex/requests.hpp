#pragma once

#include "agents/dialog.hpp"
#include "base/files.hpp"

namespace muntin::agents::codex {

// The calls in this conversation's file that are still under way and could be the one that is shown. One whose folder
// or command cannot be told has no folder.
std::vector<Dialog> pending_requests(const Path& file, const Dialog& shown);

} // namespace muntin::agents::codex
