#include "client/left_behind.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace muntin::client {

std::string kept_worktree(const json::value& result) {
    const auto worktree = protocol::session_from(result).worktree;
    const auto reason = protocol::Fields(result).text("worktree_kept");
    return worktree && reason
               ? formatted("kept the worktree {}, as {}", quoted_path(worktree->path), printable(*reason))
               : "";
}

std::string unsent_prompts(const json::value& result) {
    const int held = protocol::session_from(result).held_prompts;
    return held > 0 ? formatted("{} held prompts were not sent; `muntin audit` has them", held) : "";
}

} // namespace muntin::client
