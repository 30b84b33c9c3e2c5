#include "base/format.hpp"
#include "base/text.hpp"
#include "client/landing/task_site.hpp"
#include "client/landing/worktrees.hpp"
#include "client/new_session.hpp"
#include "client/resume.hpp"
#include "protocol/operations/control.hpp"
#include "protocol/operations/sessions.hpp"
#include "protocol/operations/viewing.hpp"

namespace muntin::client {
namespace {

// What a name stands for: a session, or else a worktree that has none.
struct NamedTask {
    NamedTask(Context& context, std::string its_name)
        : name(std::move(its_name)), session(session_named(context, name)) {
        if (session) {
            name = session->name;
            repository = TaskSite::repository_of(context, *session);
            return;
        }
        std::vector<std::string> places;
        for (const auto& each : known_repositories(context, local_sessions(context))) {
            if (in_place(each) || in_trash(each)) {
                repository = each;
                places.push_back(quoted_path(each));
            }
        }
        if (places.empty())
            throw Error(ExitCode::no_such_target,
                        formatted("there is no task {}; `muntin worktrees` lists them", quoted_text(name)));
        if (places.size() > 1)
            throw Error(ExitCode::bad_usage, formatted("{} is in {}; name it by the path that `muntin worktrees` gives",
                                                       quoted_text(name), join(places, " and in ")));
    }

    std::optional<git::TaskRecord> in_place(const Path& where) const {
        for (auto& task : git::tasks_of(where)) {
            if (session ? task.worktree == session->worktree.value().path && task.id == session->worktree->id
                        : task.made_worktree && (task.branch == name || task.worktree == name))
                return std::move(task);
        }
        return std::nullopt;
    }

    std::optional<git::TrashEntry> in_trash(const Path& where) const {
        for (auto& entry : git::trash_of(where)) {
            // A session that has been removed may have left its name to a new one, which has no claim on this.
            const bool meant =
                session ? entry.was_used_by(session->session_id.text)
                        : entry.name == name || entry.branch == name || entry.files == name || entry.worktree == name;
            if (meant && entry.state != git::TrashEntry::State::emptying)
                return std::move(entry);
        }
        return std::nullopt;
    }

    std::string name;
    std::optional<protocol::SessionInfo> session;
    Path repository;
};

void record_move(Context& context, const NamedTask& task, std::string action, const Path& worktree) {
    context.runtime().call(op::NoteLanding{task.session ? std::optional(task.session->session_id) : std::nullopt,
                                           std::move(action), worktree});
}

void refuse_earlier_namesake(const NamedTask& task) {
    for (const auto& entry : git::trash_of(task.repository)) {
        if (entry.name == task.name && entry.state != git::TrashEntry::State::emptying)
            throw Error(
                ExitCode::refused,
                formatted("{} is not in the trash, but an earlier task of that name is; once its place is free, "
                          "`{}` brings that one back",
                          quoted_text(task.name), printable(shell_line({"muntin", "restore", entry.files}))));
    }
}

} // namespace

op::TrashMove discard(Context& context, const std::string& name, const Callback& on_wait) {
    if (names_a_remote(context, name))
        return context.runtime().call(op::RemoteDiscard{name});
    context.runtime().call(op::RequireOperator{"discard"});
    const NamedTask named(context, name);
    const auto* owner = named.session ? &*named.session : nullptr;
    if (const auto task = named.in_place(named.repository))
        write_file(task->own_folder / discard_mark, "");
    TaskSite site(context, named.repository, on_wait);
    const auto task = named.in_place(named.repository);
    if (task)
        std::filesystem::remove(task->own_folder / discard_mark);
    // Its place may have gone to a new task.
    if (const auto entry = named.in_trash(named.repository); entry && (owner || !task))
        return {named.name, entry->landed ? "had landed, and so is in the trash already" : "is in the trash already",
                entry->worktree, site.finish()};
    if (!task)
        throw Error(formatted("the worktree of {} has gone", quoted_text(named.name)));
    if (const auto reason = site.why_keep(*task, owner))
        throw Error(ExitCode::refused, formatted("the worktree {} stays, as {}", quoted_path(task->worktree), *reason));
    site.clear_away(*task, owner, false);
    record_move(context, named, "discard", task->worktree);
    return {named.name, "is in the trash for a week", task->worktree, site.finish()};
}

op::TrashMove restore(Context& context, const std::string& name, const Callback& on_wait) {
    if (names_a_remote(context, name))
        return context.runtime().call(op::RemoteRestore{name});
    context.runtime().call(op::RequireOperator{"restore"});
    const NamedTask named(context, name);
    const bool resumes = named.session && named.session->archived;
    op::TrashMove result{named.name, "is back in "};
    {
        TaskSite site(context, named.repository, on_wait);
        if (const auto entry = named.in_trash(named.repository)) {
            site.trash.restore(*entry);
            result.worktree = entry->worktree;
            record_move(context, named, "restore", entry->worktree);
        } else if (const auto task = named.in_place(named.repository)) {
            result.worktree = task->worktree;
            // An archived session's worktree was brought back by a restore that was cut short.
            if (!resumes) {
                refuse_earlier_namesake(named);
                result.summary = "is not in the trash, but in ";
            }
        } else {
            throw Error(formatted("{} is no longer in the trash", quoted_text(named.name)));
        }
        result.notes = site.finish();
    }
    result.summary += quoted_path(result.worktree);
    if (resumes) {
        if (const auto failure = attempt([&] { resume_session(context, *named.session); }))
            result.notes.push_back(formatted("its session was not resumed: {}", failure->what()));
        else
            result.summary += ", and its session is running";
    }
    return result;
}

} // namespace muntin::client
