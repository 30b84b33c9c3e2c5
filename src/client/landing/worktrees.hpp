#pragma once

#include "client/context.hpp"
#include "protocol/operations/landing.hpp"

// The worktrees that muntin made, on this machine and on the remotes, and their trash.
namespace muntin::client {

// These two take a session, or the branch of a worktree whose session has been removed. Neither fails for a task that
// is already where it should be. `on_wait` is called if they have to wait for a landing.
op::TrashMove discard(Context& context, const std::string& name, const Callback& on_wait = {});
op::TrashMove restore(Context& context, const std::string& name, const Callback& on_wait = {});

// What the task's worktree holds now.
op::WorktreeEntry worktree_of(Context& context, const protocol::SessionInfo& session);

enum class WhichWorktrees { all, trashed };

// These two leave out a remote that cannot be reached.
std::vector<op::WorktreeEntry> list_worktrees(Context& context, WhichWorktrees which = WhichWorktrees::all);
// Empties the trash, and then moves there what is landed and not in use. Returns all of those.
std::vector<op::WorktreeEntry> prune_worktrees(Context& context);

// "2 commits, 1 changed file, ignored: .env", or what else there is to say of it.
std::string holdings_in_words(const op::WorktreeEntry& entry);

} // namespace muntin::client
