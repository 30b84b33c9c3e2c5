#include "git/landing/base_branch.hpp"

#include "base/at_once.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "git/changes/diff.hpp"
#include "git/changes/history.hpp"
#include "git/landing/stale_locks.hpp"
#include "git/landing/undo.hpp"
#include "git/lists.hpp"
#include "git/status.hpp"
#include "git/task_record.hpp"

namespace muntin::git {
namespace {

// HEAD is detached during a rebase or a bisection, so the branch seems to be checked out nowhere.
bool is_set_aside_in(const Path& own_folder, const std::string& branch) {
    for (const auto* name : {"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"}) {
        std::string text;
        if_possible([&] { text = trimmed(read_file(own_folder / name, longest_small_file)); });
        if (text == branch || text == "refs/heads/" + branch)
            return true;
    }
    return false;
}

} // namespace

Words plain_merge() {
    return {"merge", "--quiet", "--no-edit", "--no-squash", "--commit", "--no-autostash", "--no-overwrite-ignore"};
}

std::string BaseBranch::commit() const {
    const auto result = m_turn.git().run({"show-ref", "--verify", "--hash", "refs/heads/" + m_name});
    if (was_killed(result))
        throw Error("git show-ref was ended by a signal");
    if (result.exit_code != 0)
        throw Error(formatted("there is no branch {} to land on; name one with --base", quoted_text(m_name)));
    return std::string(trimmed(result.output));
}

std::optional<Git> BaseBranch::checkout_with_room(const std::vector<ChangedFile>& changes) const {
    const auto refuse = [&](const std::string& why) {
        return Error(ExitCode::refused, formatted("{} was not moved, as {}", quoted_text(m_name), why));
    };
    auto tasks = tasks_of(m_turn.repository());
    tasks.push_back({.worktree = m_turn.repository(), .own_folder = m_turn.common_folder()});
    for (const auto& task : tasks) {
        if (is_set_aside_in(task.own_folder, m_name))
            throw refuse(formatted("it is being rebased or bisected in {}", quoted_path(task.worktree)));
    }

    auto found = checkouts(m_turn.git());
    std::erase_if(found, [&](const Checkout& each) { return each.ref != "refs/heads/" + m_name; });
    if (found.empty())
        return std::nullopt;
    const auto& folder = found.front().path;
    if (found.size() > 1)
        throw refuse(
            formatted("it is checked out both in {} and in {}", quoted_path(folder), quoted_path(found[1].path)));
    if (!std::filesystem::is_directory(folder))
        throw refuse(
            formatted("its checkout {} is missing; put that back, or run `git worktree prune`", quoted_path(folder)));
    auto git = folder == m_turn.repository() ? m_turn.git() : m_turn.git_in(folder);
    if (const auto operation = unfinished_operation(git.own_folder()))
        throw refuse(formatted("a {} is unfinished in {}", *operation, quoted_path(folder)));
    await_free_index(git.own_folder());
    if (const auto files = files_in_the_way(git, changes); !files.empty())
        throw refuse(formatted("that would overwrite {} in {}; commit, stash or move {} first", few_of(files),
                               quoted_path(folder), files.size() == 1 ? "it" : "them"));
    return git;
}

void BaseBranch::require_room_for(const std::vector<ChangedFile>& changes) const {
    checkout_with_room(changes);
}

bool BaseBranch::advance(const std::string& from, const std::string& to, const std::vector<ChangedFile>& changes) {
    const auto checkout = checkout_with_room(changes);
    // While we looked, the user may have moved it, or switched its checkout to a branch that must not move.
    bool moved = false;
    bool switched = false;
    all_at_once({[&] { moved = commit() != from; },
                 [&] {
                     switched = checkout && checkout->ask({"symbolic-ref", "HEAD"}) != "refs/heads/" + m_name;
                 }});
    if (moved || switched)
        return false;
    const auto result =
        checkout ? m_turn.take(*checkout, {m_name, Step::Kind::checkout, from, to, to},
                               followed_by(plain_merge(), {"--ff-only", to}))
                 : m_turn.take(m_turn.git(), {m_name}, {"update-ref", "-m", "land", "refs/heads/" + m_name, to, from});
    // Only the branch can tell, since git may have been killed after it had done its work, as in a hook.
    if (const auto now = commit(); now != from || result.exit_code == 0)
        return now == to || is_ancestor(m_turn.git(), to, now);
    throw Error(formatted("{} was not moved: {}", quoted_text(m_name), Git::cause(result)));
}

} // namespace muntin::git
