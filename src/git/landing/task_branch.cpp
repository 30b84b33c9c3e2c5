#include "git/landing/task_branch.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "git/changes/diff.hpp"
#include "git/changes/history.hpp"
#include "git/landing/base_branch.hpp"
#include "git/landing/private_files.hpp"
#include "git/landing/stale_locks.hpp"
#include "git/landing/submodules.hpp"
#include "git/landing/undo.hpp"
#include "git/lists.hpp"
#include "git/status.hpp"
#include "git/worktrees/worktree_draft.hpp"

namespace muntin::git {
namespace {

void refuse_to_overwrite(const Words& files) {
    if (!files.empty())
        throw Error(ExitCode::refused,
                    formatted("bringing the branch up to date would overwrite {} in its worktree; move {} first",
                              few_of(files), files.size() == 1 ? "it" : "them"));
}

// Git looks for housekeeping after each commit and merge. Once is enough, when the base is moved.
Words without_housekeeping(const Words& arguments) {
    return followed_by({"-c", "maintenance.auto=false"}, arguments);
}

} // namespace

TaskBranch::TaskBranch(Turn& turn, const Path& worktree, const std::string& base_name)
    : m_turn(turn), m_git(turn.git_in(worktree)) {
    if (const auto operation = unfinished_operation(m_git.own_folder()))
        throw Error(ExitCode::refused,
                    formatted("a {} is unfinished in its worktree; finish or abort that first", *operation));
    // Committing all would delete each file that git had not got to.
    if (!is_checked_out(m_git.own_folder()))
        throw Error(ExitCode::refused, "git has not finished checking out its worktree");
    await_free_index(m_git.own_folder());
    const auto status = status_to_commit(m_git);
    if (const auto files = status.paths(StatusEntry::Kind::unmerged); !files.empty())
        throw Error(ExitCode::refused, formatted("a conflict in {} is unresolved; resolve it first", few_of(files)));
    if (status.branch.empty())
        throw Error(ExitCode::refused, "its worktree is on no branch; switch to one there first");
    if (status.branch == base_name)
        throw Error(ExitCode::refused,
                    formatted("it is on {} itself; name another branch with --base", quoted_text(base_name)));
    require_settled_submodules(turn, m_git, status);
    require_no_private_files(turn, status.paths(StatusEntry::Kind::untracked));
    m_name = status.branch;
    m_tip = status.head;
    m_dirty = !status.entries.empty();
}

std::optional<Setback> TaskBranch::outcome_of(const CommandResult& result, const std::string& message) {
    m_tip = m_git.must({"show-ref", "--verify", "--hash", ref()});
    if (result.exit_code == 0)
        return std::nullopt;
    if (m_git.run({"var", "GIT_COMMITTER_IDENT"}).exit_code == 128)
        throw Error("git does not know who you are; set user.name and user.email with `git config --global`");
    if (contains(result.errors, "write commit object") &&
        m_git.ask({"config", "--type=bool", "commit.gpgsign"}) == "true")
        throw Error(formatted("git could not sign the commit ({}); unlock your key, and land it again",
                              printable(lines_of(trimmed(result.errors + '.')).front())));
    // Git exits with 1 when a hook says no, and with more when it fails by itself.
    if (result.exit_code != 1)
        throw Error("git could not commit: " + Git::cause(result));
    return Setback{Setback::Kind::hook, {}, result.errors, message};
}

CommandResult TaskBranch::commit(const std::string& message) const {
    const auto file = m_git.own_folder() / "muntin-message";
    write_file(file, message + '\n');
    // The user's commit.cleanup would take a subject such as "#123 crash" for a comment.
    return m_turn.run(m_git, without_housekeeping({"commit", "--quiet", "--cleanup=whitespace", "--file", file}));
}

std::optional<Setback> TaskBranch::commit_all(const std::string& message) {
    if (!m_dirty)
        return std::nullopt;
    return outcome_of(
        m_turn.take(m_git, {m_name},
                    [&] {
                        m_turn.must_run(m_git, {"add", "--all"});
                        auto result = commit(message);
                        // A change that was staged and then taken back in the file leaves nothing to commit.
                        if (result.exit_code == 1 && m_git.ask({"diff-index", "--cached", "--quiet", "HEAD", "--"}))
                            result.exit_code = 0;
                        return result;
                    }),
        message);
}

std::optional<Setback> TaskBranch::merge(const std::string& base, const std::string& base_name) {
    // This finds any conflict without touching a file.
    const auto trial = trial_merge(m_git, m_tip, base);
    if (!trial.clean)
        return Setback{Setback::Kind::conflict, trial.conflicts};

    const auto changes = tree_changes(m_git, m_tip, trial.tree);
    refuse_to_overwrite(files_in_the_way(m_git, changes));
    const auto message = formatted("Merge branch '{}' into {}", base_name, m_name);
    // Hooks get to see the commit that lands, and this is not that one. The base's own commits need no second look.
    auto setback =
        outcome_of(m_turn.take(m_git, {m_name, Step::Kind::checkout, m_tip, base, trial.tree, base},
                               followed_by(without_housekeeping(plain_merge()),
                                           {"--ff", "--no-verify", "--no-verify-signatures", "-m", message, base})));
    if (!setback)
        update_submodules(m_turn, m_git, changes);
    return setback;
}

std::optional<Setback> TaskBranch::rebase(const std::string& base, const std::string& since) {
    const auto dropped = zero_separated(
        m_git.must({"log", "--merges", "--remerge-diff", "--no-show-signature", "-z", "--format=", "--name-only", m_tip,
                    '^' + base, '^' + (since.empty() ? base : since), "--"}));
    if (!dropped.empty())
        throw Error(ExitCode::refused, formatted("a rebase would drop what one of its merge commits changed in {}; "
                                                 "land it with --squash{}",
                                                 few_of(dropped), since.empty() ? " or --merge" : ""));
    // A rebase writes over an ignored file without a word, also one that the branch only had for a while.
    for (const auto& paths : batches_of(paths_of_rebase(m_git, base, m_tip)))
        refuse_to_overwrite(zero_separated(
            m_git.must(followed_by({"--literal-pathspecs", "ls-files", "-z", "--others", "--"}, paths))));
    const auto before = m_tip;
    m_turn.keep(before, "before-rebase/" + m_name);
    Words conflicts;
    const auto result = m_turn.take(m_git, {m_name, Step::Kind::rebase, before, base}, [&] {
        auto rebased = m_turn.run(m_git, {"-c", "commit.cleanup=whitespace", "rebase", "--quiet", "--merge",
                                          "--no-autostash", "--no-update-refs", "--no-rerere-autoupdate", "--onto",
                                          base, since.empty() ? base : since});
        if (!was_killed(rebased) && unfinished_operation(m_git.own_folder())) {
            conflicts = status_of(m_git, {"--untracked-files=no"}).paths(StatusEntry::Kind::unmerged);
            m_turn.must_run(m_git, {"rebase", "--abort"});
        }
        return rebased;
    });
    if (!conflicts.empty())
        return Setback{Setback::Kind::conflict, conflicts};
    auto setback = outcome_of(result);
    if (!setback)
        update_submodules(m_turn, m_git, tree_changes(m_git, before, m_tip));
    return setback;
}

std::optional<Setback> TaskBranch::recommit(const std::string& base, const std::string& merged,
                                            const std::string& message) {
    m_turn.keep(m_tip, "before-landing/" + m_name);
    // Only `git commit` on the branch itself runs the hooks and signs as the user's own commits do.
    return outcome_of(m_turn.take(m_git, {m_name, Step::Kind::recommit, m_tip, base, "", merged},
                                  [&] {
                                      m_turn.must_run(m_git, {"update-ref", "-m", "land", ref(), base, m_tip});
                                      if (!merged.empty()) {
                                          write_file(m_git.own_folder() / "MERGE_HEAD", merged + '\n');
                                          write_file(m_git.own_folder() / "MERGE_MODE", "no-ff");
                                      }
                                      return commit(message);
                                  }),
                      message);
}

void TaskBranch::return_to(const std::string& commit) {
    if (commit != m_tip)
        m_turn.must_take(m_git, {m_name}, {"update-ref", "-m", "land: not landed", ref(), commit, m_tip});
    m_tip = commit;
}

} // namespace muntin::git
