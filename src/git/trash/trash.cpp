#include "git/trash/trash.hpp"

#include "base/at_once.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/wall_time.hpp"
#include "git/changes/history.hpp"
#include "git/landing/submodules.hpp"
#include "git/repository_lock.hpp"
#include "git/workspace.hpp"
#include "git/worktrees/folders.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>

namespace muntin::git {
namespace {

namespace fs = std::filesystem;
using Phase = TrashEntry::State;

void move_folder(const Path& from, const Path& to) {
    fs::create_directories(to.parent_path());
    if (::rename(from.c_str(), to.c_str()) != 0)
        throw_errno(formatted("cannot move {} to {}", quoted_path(from), quoted_path(to)));
}

// Something else may have been put where a worktree was to return to, after a restore that was cut short.
bool has_lost_its_place(const TrashEntry& entry) {
    const auto task = find_task(entry.worktree);
    return fs::exists(entry.folder / "git") && fs::exists(entry.worktree) &&
           (fs::exists(entry.files) || (task && task->worktree == entry.worktree));
}

} // namespace

std::optional<std::string> why_not_trash(const TaskRecord& task) {
    if (!task.made_worktree)
        return "muntin did not make it";
    if (fs::exists(task.own_folder / "locked"))
        return "it is locked; see `git worktree unlock`";
    for (const auto& other : tasks_of(task.own_folder)) {
        if (other.worktree.native().starts_with(task.worktree.native() + '/') && fs::exists(other.worktree))
            return formatted("the worktree {} is inside it", quoted_path(other.worktree));
    }
    return std::nullopt;
}

Trash::Trash(Turn& turn) : m_turn(turn) {
    for (auto& entry : trash_of(turn.repository())) {
        if (entry.state == Phase::going)
            finish_going(entry);
        else if (entry.state == Phase::returning && !has_lost_its_place(entry))
            finish_returning(entry);
    }
}

std::string Trash::tip_of(const std::string& branch) const {
    // This lists the branches under that name too, if it is a folder.
    const auto ref = "refs/heads/" + branch;
    const auto line = m_turn.git().must({"for-each-ref", "--count=1", "--format=%(refname) %(objectname)", ref});
    return line.starts_with(ref + ' ') ? line.substr(ref.size() + 1) : "";
}

// Once git no longer knows the worktree, it would in time delete what only its index, its log and its own refs lead to.
void Trash::keep_commits(const TaskRecord& task, TrashEntry& entry) {
    const auto git = m_turn.git_in(fs::exists(task.worktree / ".git") ? task.worktree : task.own_folder);
    const auto ref = "refs/heads/" + task.branch;
    const auto first_ref = "refs/heads/" + task.first_branch;
    const Words list_refs{"for-each-ref", "--format=%(refname) %(objectname) %(upstream)", ref, first_ref,
                          "refs/worktree"};
    std::string refs;
    std::string logged;
    std::optional<std::string> head;
    CommandResult written;
    all_at_once({[&] { written = m_turn.take(git, {}, [&] { return git.run({"write-tree"}); }); },
                 [&] { refs = git.must(list_refs); },
                 [&] {
                     logged = git.must({"rev-list", "--ignore-missing", "--walk-reflogs", "HEAD", "--"});
                 },
                 [&] { head = git.commit("HEAD"); }});
    std::set<std::string> commits;
    for (const auto line : lines_of(refs)) {
        const auto fields = split(line, ' ');
        commits.emplace(fields.at(1));
        if (fields[0] == ref)
            std::tie(entry.tip, entry.upstream) = std::tie(fields[1], fields.at(2));
        if (fields[0] == first_ref)
            entry.made_tip = fields[1];
    }
    for (const auto commit : lines_of(logged))
        commits.emplace(commit);
    if (head)
        commits.insert(*head);

    const auto tasks = tasks_of(task.own_folder);
    const bool is_a_base = std::ranges::count(tasks, task.first_branch, &TaskRecord::base) > 0;
    if (task.made_branch && !is_a_base && !entry.made_tip.empty() &&
        (entry.made_tip == entry.tip || is_ancestor(git, entry.made_tip, "HEAD")))
        entry.made_branch = task.first_branch;

    if (was_killed(written))
        throw Error("git write-tree was ended by a signal");
    // An index with a conflict in it is no tree.
    const std::string tree(written.exit_code == 0 ? trimmed(written.output) : "HEAD^{tree}");
    const auto label = task.branch.empty() ? "detached" : task.branch;
    m_turn.keep(Turn::private_commit(git, tree, {commits.begin(), commits.end()}, "The index and the log of " + label),
                "log/" + label);
}

TrashEntry Trash::put(const TaskRecord& task, TrashEntry entry) {
    if (const auto reason = why_not_trash(task))
        throw Error(ExitCode::refused, formatted("the worktree {} stays, as {}", quoted_path(task.worktree), *reason));
    keep_commits(task, entry);
    entry.time = wall_time();
    entry.own_name = task.own_folder.filename();
    const auto id = formatted("{}-{}", entry.time, entry.own_name.substr(0, 100));
    entry.folder = m_turn.common_folder() / trash_folder / id;
    entry.files = home_of_worktrees(task.worktree) / trashed_files_folder / id;
    entry.worktree = task.worktree;
    entry.branch = task.branch;
    fs::create_directories(entry.folder);
    entry.save();
    {
        const auto lock = lock_repository(m_turn.repository(), worktrees_lock);
        // From here on the worktree counts as being in the trash.
        move_folder(task.own_folder, entry.folder / "git");
    }
    finish_going(entry);
    return entry;
}

void Trash::finish_going(TrashEntry& entry) {
    if (!fs::exists(entry.folder / "git"))
        return void(fs::remove_all(entry.folder));
    const auto lock = lock_repository(m_turn.repository(), worktrees_lock);
    if (!fs::exists(entry.files) && fs::exists(entry.worktree) && !find_task(entry.worktree)) {
        if (const auto failure = attempt([&] { move_folder(entry.worktree, entry.files); })) {
            move_folder(entry.folder / "git", m_turn.common_folder() / "worktrees" / entry.own_name);
            fs::remove_all(entry.folder);
            throw Error(*failure);
        }
    }
    // It would lead git to the next worktree that gets the same name.
    fs::remove(entry.files / ".git");
    remove_emptied_parents(entry.worktree);
    if (!entry.made_branch.empty() && tip_of(entry.made_branch) == entry.made_tip) {
        const auto result =
            m_turn.take(m_turn.git(), {entry.made_branch}, {"branch", "--quiet", "-D", "--", entry.made_branch});
        if (was_killed(result))
            throw Error("git branch failed: " + Git::cause(result));
        if (result.exit_code != 0)
            m_turn.notes.push_back(
                formatted("the branch {} stays: {}", quoted_text(entry.made_branch), Git::cause(result)));
    }
    entry.state = Phase::kept;
    entry.save();
}

void Trash::restore(TrashEntry entry) {
    const auto refuse = [&](const std::string& why) {
        return Error(ExitCode::refused, formatted("{}; until then its files are in {}", why, quoted_path(entry.files)));
    };
    if (fs::exists(entry.worktree))
        throw refuse(formatted("{} is in the way, and has to be moved first, or discarded if it is another task",
                               quoted_path(entry.worktree)));
    if (!entry.tip.empty()) {
        const auto ref = "refs/heads/" + entry.branch;
        const auto tip = tip_of(entry.branch);
        const auto in_use = checkouts(m_turn.git());
        if (!tip.empty() && (tip != entry.tip || std::ranges::count(in_use, ref, &Checkout::ref) > 0))
            throw refuse(formatted("the branch {} has moved or is in use, and has to be renamed first",
                                   quoted_text(entry.branch)));
        if (tip.empty())
            m_turn.must_take(m_turn.git(), {entry.branch}, {"update-ref", "-m", "restore", ref, entry.tip, ""});
        // The remote's branch may have gone since, and then there is nothing to follow.
        if (!entry.upstream.empty())
            m_turn.take(m_turn.git(), {},
                        {"branch", "--quiet", "--set-upstream-to=" + entry.upstream, "--", entry.branch});
    }
    entry.state = Phase::returning;
    entry.lacks_files = !fs::exists(entry.files);
    entry.save();
    finish_returning(entry);
}

void Trash::finish_returning(const TrashEntry& entry) {
    if (fs::exists(entry.folder / "git")) {
        const auto lock = lock_repository(m_turn.repository(), worktrees_lock);
        if (fs::exists(entry.files))
            move_folder(entry.files, entry.worktree);
        fs::create_directories(entry.worktree);
        remove_emptied_parents(entry.files);
        auto own_folder = m_turn.common_folder() / "worktrees" / entry.own_name;
        while (fs::exists(own_folder))
            own_folder += "1";
        if (own_folder.filename() != entry.own_name && fs::exists(entry.folder / "git/modules"))
            relink_submodules(entry.worktree, entry.own_name, own_folder.filename());
        write_file(entry.worktree / ".git", formatted("gitdir: {}\n", own_folder.native()));
        move_folder(entry.folder / "git", own_folder);
    }
    if (auto task = find_task(entry.worktree)) {
        // Another task may have been given its ports.
        task->port.reset();
        task->save();
        // Git leaves alone any file that is there, and then exits with a failure.
        if (entry.lacks_files) {
            const auto git = m_turn.git_in(entry.worktree);
            if (was_killed(m_turn.take(git, {}, {"checkout-index", "--all", "--index", "--quiet"})))
                throw Error("git checkout-index was ended by a signal");
        }
    }
    fs::remove_all(entry.folder);
}

std::vector<TrashEntry> Trash::empty(std::chrono::milliseconds least_age) {
    const auto latest = wall_time() - least_age.count();
    auto entries = trash_of(m_turn.repository());
    std::erase_if(entries, [&](const auto& entry) { return entry.time > latest && entry.state != Phase::emptying; });
    for (auto& entry : entries) {
        entry.state = Phase::emptying;
        entry.save();
        delete_tree(entry.files);
        remove_emptied_parents(entry.files);
        delete_tree(entry.folder / "git");
        fs::remove_all(entry.folder);
    }
    // A worktree's refs are made a moment before its entry, and must not go before it.
    constexpr std::chrono::milliseconds refs_lead = std::chrono::hours(1);
    const auto kept = trash_of(m_turn.repository());
    const auto latest_ref = kept.empty() ? latest : std::min(latest, kept.back().time - refs_lead.count());
    const auto refs = m_turn.git().must({"for-each-ref", "--format=%(refname)", std::string(trash_refs)});
    for (const auto ref : lines_of(refs)) {
        const auto name = ref.substr(trash_refs.size());
        if (const auto time = parse_number<std::int64_t>(name.substr(0, name.find('-'))); time && *time <= latest_ref)
            m_turn.must_take(m_turn.git(), {}, {"update-ref", "-d", std::string(ref)});
    }
    return entries;
}

} // namespace muntin::git
