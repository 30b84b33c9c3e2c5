#include "client/landing/task_site.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "client/project.hpp"
#include "git/workspace.hpp"
#include "protocol/operations/landing.hpp"
#include "protocol/operations/sessions.hpp"
#include "protocol/operations/viewing.hpp"

#include <set>

namespace muntin::client {
namespace {

// This folder has a link to each repository that is on record.
Path repositories_folder(const Context& context) {
    return context.home().state_folder / "repositories";
}

std::optional<git::TrashEntry> entry_of(const Path& repository, const protocol::SessionInfo& task) {
    for (auto& entry : git::trash_of(repository)) {
        if (entry.was_used_by(task.session_id.text) && entry.state != git::TrashEntry::State::emptying)
            return std::move(entry);
    }
    return std::nullopt;
}

std::optional<git::TaskRecord> record_of(const Path& repository, const Path& worktree) {
    auto tasks = git::tasks_of(repository);
    const auto found = std::ranges::find(tasks, worktree, &git::TaskRecord::worktree);
    return found == tasks.end() ? std::nullopt : std::optional(std::move(*found));
}

} // namespace

Sessions local_sessions(Context& context) {
    return context.runtime().call(op::LocalSessions{true});
}

std::optional<protocol::SessionInfo> session_named(Context& context, const std::string& name) {
    std::optional<protocol::SessionInfo> session;
    const auto failure = attempt([&] { session = context.runtime().call(op::Find{name}); });
    if (failure && failure->code() != ExitCode::no_such_target)
        throw Error(*failure);
    return session;
}

void remember_repository(const Context& context, const Path& repository) {
    const auto folder = repositories_folder(context);
    std::filesystem::create_directories(folder);
    std::error_code failure;
    std::filesystem::create_symlink(repository, folder / formatted("{:x}", std::filesystem::hash_value(repository)),
                                    failure);
    if (failure && failure != std::errc::file_exists)
        throw Error(formatted("cannot write in {}: {}", quoted_path(folder), failure.message()));
}

std::vector<Path> known_repositories(const Context& context, const Sessions& sessions) {
    std::error_code absent;
    std::set<Path> folders{std::filesystem::current_path(absent)};
    for (const auto& session : sessions)
        folders.insert(session.repository.value_or(session.cwd));
    for (const auto& link : std::filesystem::directory_iterator(repositories_folder(context), absent))
        folders.insert(std::filesystem::read_symlink(link, absent));
    std::set<Path> repositories;
    for (const auto& folder : folders) {
        if (const auto found =
                std::filesystem::is_directory(folder, absent) ? git::repository_of(folder) : std::nullopt)
            repositories.insert(*found);
    }
    return {repositories.begin(), repositories.end()};
}

Sessions users_of(Context& context, const Path& worktree) {
    auto found = context.runtime().call(op::LocalSessions());
    std::erase_if(found, [&](const auto& each) {
        return !(each.cwd + '/').starts_with(worktree.native() + '/') ||
               (!each.live() && each.worktree && git::is_replaced(each.worktree->path, each.worktree->id));
    });
    return found;
}

const protocol::WorktreeInfo& require_task(Context& context, const protocol::SessionInfo& session) {
    if (session.worktree)
        return *session.worktree;
    const auto task = session.remote ? std::nullopt : git::find_task(session.cwd);
    for (const auto& other : task ? local_sessions(context) : Sessions()) {
        if (other.worktree && other.worktree->path == task->worktree && other.worktree->id == task->id)
            throw Error(ExitCode::refused,
                        formatted("'{0}' is no task, but works in the worktree of '{1}'; `muntin land {1}` lands the "
                                  "work of both",
                                  session.name, other.name));
    }
    throw Error(ExitCode::refused,
                formatted("'{}' is no task, as it has no worktree of its own; `muntin task` starts one", session.name));
}

bool is_in_trash(const protocol::SessionInfo& session) {
    return session.worktree && session.repository && entry_of(*session.repository, session);
}

void require_not_in_trash(const protocol::SessionInfo& session) {
    if (is_in_trash(session))
        throw Error(
            formatted("the worktree of '{0}' is in the trash; `muntin restore {0}` brings it back", session.name));
}

TaskSite::TaskSite(Context& context, const Path& repository, const Callback& on_wait)
    : turn(repository, environment_in(context, repository), on_wait), m_context(context) {
    remember_repository(context, repository);
}

Path TaskSite::repository_of(Context& context, const protocol::SessionInfo& task) {
    const Path worktree = require_task(context, task).path;
    if (const auto record = git::find_task(worktree); record && record->worktree == worktree)
        return record->repository;
    for (const auto& repository : known_repositories(context, {task})) {
        if (repository == worktree)
            throw Error(ExitCode::refused, formatted("'{}' is no task, as it works in the main checkout", task.name));
        if (entry_of(repository, task) || record_of(repository, worktree))
            return repository;
    }
    throw Error(
        formatted("the worktree of '{}' at {} is gone, and is not in the trash", task.name, quoted_path(worktree)));
}

std::optional<git::TaskRecord> TaskSite::task_at(const Path& worktree) const {
    return record_of(turn.repository(), worktree);
}

std::optional<git::TrashEntry> TaskSite::trashed(const protocol::SessionInfo& task) const {
    return entry_of(turn.repository(), task);
}

std::optional<std::string> TaskSite::why_keep(const git::TaskRecord& task, const protocol::SessionInfo* owner) {
    for (const auto& session : users_of(m_context, task.worktree)) {
        // The folder of an archived session may have passed to a new task.
        if ((session.live() || (owner && owner->archived && session.worktree)) &&
            !(owner && owner->session_id == session.session_id))
            return formatted("'{0}' uses it; `muntin stop {0}` frees it", session.name);
    }
    return git::why_not_trash(task);
}

git::TrashEntry TaskSite::clear_away(const git::TaskRecord& task, const protocol::SessionInfo* owner, bool landed) {
    std::vector<std::string> users;
    for (const auto& session : local_sessions(m_context)) {
        // One that was archived earlier may want the worktree back too.
        if (session.archived && session.worktree && !task.id.empty() && session.worktree->id == task.id)
            users.push_back(session.session_id.text);
    }
    for (const auto& session : users_of(m_context, task.worktree)) {
        m_context.runtime().call(op::Archive{session.target()});
        users.push_back(session.session_id.text);
    }
    return trash.put(task, {.name = owner ? std::string(owner->name) : task.branch,
                            .session = owner ? owner->session_id.text : "",
                            .users = join(users, " "),
                            .landed = landed});
}

std::vector<std::string> TaskSite::finish() {
    if (const auto failure = attempt([&] { trash.empty(git::time_in_trash); }))
        turn.notes.push_back(formatted("the trash was not emptied: {}", failure->what()));
    return turn.notes;
}

} // namespace muntin::client
