#pragma once

#include "client/context.hpp"
#include "git/trash/trash.hpp"
#include "protocol/session_info.hpp"

// Finding a task's worktree, also once it is in the trash, and the sessions that are in it.
namespace muntin::client {

using Sessions = std::vector<protocol::SessionInfo>;

// Returns the sessions of this machine, including the archived ones.
Sessions local_sessions(Context& context);

// Returns nothing if there is no such session. Any other failure is thrown.
std::optional<protocol::SessionInfo> session_named(Context& context, const std::string& name);

// A worktree or a trash can outlive every session that knew of it, so its repository is put on record.
void remember_repository(const Context& context, const Path& repository);
// Returns the repositories that are on record, those of the sessions, and that of the current folder.
std::vector<Path> known_repositories(const Context& context, const Sessions& sessions);

// Returns the sessions that have not been archived and whose folder is in the worktree.
Sessions users_of(Context& context, const Path& worktree);

// Throws unless the session has a worktree.
const protocol::WorktreeInfo& require_task(Context& context, const protocol::SessionInfo& session);

// A discard has to wait for a landing that is under way, and leaves this mark in the task's own folder to stop that.
inline constexpr std::string_view discard_mark = "muntin-to-be-discarded";

bool is_in_trash(const protocol::SessionInfo& session);
void require_not_in_trash(const protocol::SessionInfo& session);

// Holds the landing lock of a repository, and has repaired whatever a killed command left there.
class TaskSite {
public:
    TaskSite(Context& context, const Path& repository, const Callback& on_wait = {});

    // Throws if no known repository has its worktree, in place or in the trash.
    static Path repository_of(Context& context, const protocol::SessionInfo& task);

    std::optional<git::TaskRecord> task_at(const Path& worktree) const;
    std::optional<git::TrashEntry> trashed(const protocol::SessionInfo& task) const;

    // Says why the worktree cannot go, if it cannot. `owner` is the session whose task it is.
    std::optional<std::string> why_keep(const git::TaskRecord& task, const protocol::SessionInfo* owner);
    // Archives the sessions that are in it, and moves it to the trash.
    git::TrashEntry clear_away(const git::TaskRecord& task, const protocol::SessionInfo* owner, bool landed);
    // Empties the trash of what has had its week, and returns what the user should be told of the whole turn.
    std::vector<std::string> finish();

    git::Turn turn;
    git::Trash trash{turn};

private:
    Context& m_context;
};

} // namespace muntin::client
