#include "client/landing/worktrees.hpp"

#include "base/counted.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "client/landing/task_site.hpp"
#include "git/lists.hpp"
#include "git/trash/holdings.hpp"
#include "protocol/operations/control.hpp"

namespace muntin::client {
namespace {

using op::WorktreeState;
using Entries = std::vector<op::WorktreeEntry>;

op::SomeNames some_of(git::Words names) {
    constexpr std::size_t most_names = 1000;
    const auto count = static_cast<int>(names.size());
    names.resize(std::min(names.size(), most_names));
    return {count, std::move(names)};
}

// A session that has not been archived is preferred.
const protocol::SessionInfo* owner_of(const Sessions& sessions, const git::TaskRecord& task) {
    const auto trashed = git::trash_of(task.repository);
    const protocol::SessionInfo* owner = nullptr;
    for (const auto& session : sessions) {
        if (session.worktree && session.worktree->path == task.worktree && (!owner || owner->archived) &&
            std::ranges::none_of(trashed, [&](const auto& each) { return each.was_used_by(session.session_id.text); }))
            owner = &session;
    }
    return owner;
}

op::WorktreeEntry entry_for(const git::TaskRecord& task, const protocol::SessionInfo* owner) {
    op::WorktreeEntry entry{.name = owner ? owner->name : protocol::SessionName(task.branch),
                            .session = owner ? std::optional(owner->name) : std::nullopt,
                            .repository = task.repository,
                            .path = task.worktree,
                            .branch = task.branch,
                            .base = task.base,
                            .made_by_muntin = task.made_worktree};
    if (!std::filesystem::exists(task.worktree)) {
        entry.state = WorktreeState::missing;
        return entry;
    }
    git::Holdings holdings;
    if (const auto failure = attempt([&] { holdings = git::holdings_of(task); })) {
        entry.state = WorktreeState::unreadable;
        entry.remark = failure->what();
        return entry;
    }
    entry.state = holdings.landed ? WorktreeState::landed : WorktreeState::unlanded;
    if (holdings.landed && owner && owner->worktree->base == holdings.tip)
        entry.state = WorktreeState::empty;
    entry.commits = some_of(holdings.commits);
    entry.changed = some_of(holdings.changed);
    entry.untracked = some_of(holdings.untracked);
    entry.ignored = some_of(holdings.ignored);
    entry.new_files = some_of(holdings.new_files);
    if (!holdings.unfinished.empty())
        entry.remark = "an unfinished " + holdings.unfinished;
    return entry;
}

op::WorktreeEntry entry_for(const git::TrashEntry& trashed, const Path& repository, const Sessions& sessions) {
    op::WorktreeEntry entry{.name = trashed.name,
                            .state = WorktreeState::trashed,
                            .repository = repository,
                            .path = trashed.files,
                            .branch = trashed.branch,
                            .remark = trashed.landed ? "landed" : "discarded",
                            .kept_until = (trashed.time / 1000) + std::chrono::seconds(git::time_in_trash).count()};
    if (const auto owner =
            std::ranges::find(sessions, protocol::SessionId{trashed.session}, &protocol::SessionInfo::session_id);
        owner != sessions.end())
        entry.session = entry.name = owner->name;
    return entry;
}

template <typename Op>
void add_those_of_remotes(Context& context, Entries& entries) {
    for (const auto& link : context.runtime().call(op::Remotes())) {
        if (link.reachable)
            std::ranges::move(context.runtime().call(Op{link.name + '/'}), std::back_inserter(entries));
    }
}

void prune_repository(Context& context, const Path& repository, const Sessions& sessions, Entries& pruned) {
    TaskSite site(context, repository);
    for (const auto& trashed : site.trash.empty({})) {
        auto& entry = pruned.emplace_back(entry_for(trashed, repository, sessions));
        entry.state = WorktreeState::deleted;
        entry.kept_until.reset();
    }
    for (const auto& task : git::tasks_of(repository)) {
        const auto* owner = owner_of(sessions, task);
        // A restart is no sign that the user has finished with a task.
        if (site.why_keep(task, nullptr) || (owner && owner->interrupted) ||
            entry_for(task, owner).state != WorktreeState::landed)
            continue;
        pruned.push_back(entry_for(site.clear_away(task, owner, true), repository, sessions));
    }
}

bool has_work_of_ours(const Path& repository) {
    return !git::trash_of(repository).empty() ||
           std::ranges::any_of(git::tasks_of(repository), &git::TaskRecord::made_worktree);
}

} // namespace

op::WorktreeEntry worktree_of(Context& context, const protocol::SessionInfo& session) {
    if (session.remote)
        return context.runtime().call(op::RemoteWorktree{session.target()});
    for (const auto& task : git::tasks_of(TaskSite::repository_of(context, session))) {
        if (task.worktree == session.worktree->path && task.id == session.worktree->id)
            return entry_for(task, &session);
    }
    throw Error(formatted("the worktree of '{}' is in the trash", session.name));
}

Entries list_worktrees(Context& context, WhichWorktrees which) {
    const auto sessions = local_sessions(context);
    Entries entries;
    for (const auto& repository : known_repositories(context, sessions)) {
        for (const auto& task : git::tasks_of(repository)) {
            if (task.made_worktree && which == WhichWorktrees::all)
                entries.push_back(entry_for(task, owner_of(sessions, task)));
        }
        for (const auto& trashed : git::trash_of(repository))
            entries.push_back(entry_for(trashed, repository, sessions));
    }
    add_those_of_remotes<op::RemoteWorktrees>(context, entries);
    if (which == WhichWorktrees::trashed)
        std::erase_if(entries, [](const auto& entry) { return entry.state != WorktreeState::trashed; });
    return entries;
}

Entries prune_worktrees(Context& context) {
    context.runtime().call(op::RequireOperator{"worktrees --prune"});
    const auto sessions = local_sessions(context);
    Entries pruned;
    for (const auto& repository : known_repositories(context, sessions)) {
        if (has_work_of_ours(repository))
            prune_repository(context, repository, sessions, pruned);
    }
    if (!pruned.empty())
        context.runtime().call(op::NoteLanding{std::nullopt, "prune", counted(pruned.size(), "worktree")});
    add_those_of_remotes<op::RemotePrune>(context, pruned);
    return pruned;
}

std::string holdings_in_words(const op::WorktreeEntry& entry) {
    std::vector<std::string> parts;
    if (entry.remark)
        parts.push_back(*entry.remark);
    for (const auto& [names, thing] : {std::pair{&entry.commits, "commit"},
                                       {&entry.changed, "changed file"},
                                       {&entry.untracked, "untracked file"}}) {
        if (names->count > 0)
            parts.push_back(counted(names->count, thing));
    }
    if (entry.ignored.count > 0)
        parts.push_back("ignored: " + git::few_of(entry.ignored.first));
    return parts.empty() ? "nothing of its own" : join(parts, ", ");
}

} // namespace muntin::client
