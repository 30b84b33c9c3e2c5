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

std::string kept_prompts(const protocol::SessionInfo& session) {
    if (session.held_prompts == 0)
        return "";
    return formatted("'{}' still holds {} {}, {}; `muntin withdraw {}` takes one back", session.name,
                     session.held_prompts, session.held_prompts == 1 ? "prompt" : "prompts",
                     session.live() ? "to be sent once it is ready" : "to be sent if it is resumed", session.name);
}

} // namespace muntin::client
