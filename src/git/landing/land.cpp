#include "git/landing/land.hpp"

#include "base/at_once.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "git/changes/diff.hpp"
#include "git/changes/history.hpp"
#include "git/changes/lost_start.hpp"
#include "git/landing/base_branch.hpp"
#include "git/landing/message.hpp"
#include "git/landing/private_files.hpp"
#include "git/landing/submodules.hpp"
#include "git/lists.hpp"
#include "git/status.hpp"

#include <algorithm>

namespace muntin::git {
namespace {

// Each round runs the check again, so a base that never stops moving must not keep us for ever.
constexpr int most_rounds = 5;

class Landing {
public:
    Landing(Turn& turn, const LandPlan& plan)
        : m_turn(turn), m_plan(plan), m_branch(turn, plan.worktree, plan.base), m_base(turn, plan.base) {}

    LandResult run() {
        auto base = m_base.commit();
        const auto before = m_branch.tip();
        m_result.setback = m_branch.commit_all(m_plan.message.value_or(message_from_title(m_plan.title)));
        if (m_branch.tip() != before)
            m_worded = m_branch.tip();
        if (!m_result.setback)
            leave_out_others_work(base);
        m_work = m_branch.tip();
        for (int round = 1; !m_result.setback && !land_on(base); ++round) {
            if (round == most_rounds)
                throw Error(ExitCode::refused, formatted("{} or the task's files kept changing; land it again",
                                                         quoted_text(m_base.name())));
            base = m_base.commit();
        }
        m_result.left.head = m_branch.tip();
        m_result.left.branch = m_branch.name();
        return m_result;
    }

private:
    void leave_out_others_work(const std::string& base) {
        const auto& git = m_branch.git();
        auto& lost = m_result.lost_start;
        std::optional<std::string> pulled;
        all_at_once({[&] {
                         lost = lost_start(git, m_plan.starts_after, m_branch.tip(), {m_base.name(), base});
                     },
                     [&] {
                         pulled = git.ask({"merge-base", m_branch.tip(), m_base.name() + "@{upstream}"});
                     },
                     [&] { list_commits(base); }});
        if (pulled)
            require_base_has(*pulled, lost.empty() ? base : lost, base);
        if (lost.empty())
            return;
        // A stacked task's own work beneath its recorded start has landed with the task that it stood on.
        if (const auto own = lost == m_plan.starts_after ? std::nullopt : own_work_beneath(git, lost, base))
            throw Error(ExitCode::refused,
                        formatted("{0} has dropped both its own commit {1} and other commits that it holds; "
                                  "choose what to keep with `{2}` in its worktree",
                                  quoted_text(m_base.name()), own->substr(0, 10),
                                  printable(shell_line({"git", "rebase", "-i", "--no-ff", m_base.name()}))));
        // A rebase would forget how the task's merges resolved their conflicts, but one commit of all its work keeps
        // that.
        list_commits(lost);
        if (m_plan.method == LandMethod::squash && has_merges() && !tree_changes(git, lost, m_branch.tip()).empty())
            m_result.setback =
                m_branch.recommit(lost, "", m_plan.message.value_or(squash_message(m_plan.title, m_commits)));
        if (!m_result.setback)
            m_result.setback = m_branch.rebase(base, lost);
    }

    // The review leaves out what the task has pulled, so landing must not pass that off as the task's work.
    void require_base_has(const std::string& pulled, const std::string& start, const std::string& base) const {
        if (pulled != base && !m_branch.git().must({"rev-list", "-1", pulled, '^' + base, '^' + start, "--"}).empty())
            throw Error(ExitCode::refused,
                        formatted("it has commits from upstream that your {0} does not have yet; pull {0} first",
                                  quoted_text(m_base.name())));
    }

    // Returns false if it all has to be done again.
    bool land_on(const std::string& base) {
        list_commits(base);
        if (m_commits.empty())
            return true;
        const bool rebases = m_plan.method == LandMethod::rebase;
        if (!builds_on(base) || (rebases && has_merges())) {
            m_plan.on_progress("bringing it up to date with " + printable(m_base.name()));
            m_result.setback = rebases ? m_branch.rebase(base) : m_branch.merge(base, m_base.name());
            if (m_result.setback)
                return true;
        }
        std::vector<ChangedFile> changes;
        all_at_once({[&] { list_commits(base); }, [&] { changes = tree_changes(m_branch.git(), base, m_branch.tip()); },
                     [&] { require_no_markers(m_branch, base); }});
        if (changes.empty())
            return true;
        require_shared_commits(m_turn, m_branch.git(), changes);
        require_nothing_private(base, changes);
        // Hearing this first spares the wait for a check that could not help.
        if (m_plan.check)
            m_base.require_room_for(changes);
        m_result.setback = check_branch(m_branch, m_plan, m_result.left);
        if (m_result.setback)
            return true;
        m_plan.confirm();

        const auto checked = m_commits.at(0);
        m_result.setback = make_final_commit(base);
        if (m_result.setback)
            return true;
        // A hook may have changed the files, and those have not been checked.
        if (!builds_on(base) || m_commits.at(0).tree != checked.tree)
            return false;
        m_plan.on_progress("moving " + printable(m_base.name()));
        bool moved = false;
        const auto failure = attempt([&] { moved = m_base.advance(base, m_branch.tip(), changes); });
        if (moved)
            m_result.commit = m_branch.tip();
        // After a failure it may not be known whether the base has moved, and if it has, the branch stays with it.
        if (moved ? m_plan.keeps_commits && m_plan.method == LandMethod::squash
                  : !is_ancestor(m_branch.git(), m_branch.tip(), m_base.commit()))
            m_branch.return_to(checked.id);
        if (failure)
            throw Error(*failure);
        return moved;
    }

    std::optional<Setback> make_final_commit(const std::string& base) {
        const auto& tip = m_commits.at(0);
        const bool merges = m_plan.method == LandMethod::merge;
        const bool has_shape = tip.parents.size() == (merges ? 2U : 1U) && tip.parents.front() == base;
        if (m_plan.method == LandMethod::rebase || (has_shape && (!m_plan.message || tip.id == m_worded)))
            return std::nullopt;
        const auto usual = merges ? formatted("Merge branch '{}'\n\n{}", m_branch.name(), trimmed(m_plan.title))
                                  : squash_message(m_plan.title, m_commits);
        const auto merged = has_shape ? tip.parents.back() : m_work;
        auto setback = m_branch.recommit(base, merges ? merged : "", m_plan.message.value_or(usual));
        m_worded = m_branch.tip();
        list_commits(base);
        return setback;
    }

    void require_nothing_private(const std::string& base, const std::vector<ChangedFile>& changes) const {
        if (m_plan.method != LandMethod::squash)
            return require_no_private_history(m_turn, base, m_branch.tip());
        Words added;
        for (const auto& change : changes) {
            if (change.old_id.empty())
                added.push_back(change.path);
        }
        require_no_private_files(m_turn, std::move(added));
    }

    void list_commits(const std::string& base) {
        if (const auto range = std::pair(base, m_branch.tip()); std::exchange(m_listed, range) != range)
            m_commits = commits_beyond(m_branch.git(), base, m_branch.tip());
    }

    bool has_merges() const {
        return std::ranges::any_of(m_commits, [](const auto& each) { return each.parents.size() > 1; });
    }

    bool builds_on(const std::string& base) const {
        return std::ranges::any_of(m_commits,
                                   [&](const auto& each) { return std::ranges::count(each.parents, base) > 0; });
    }

    Turn& m_turn;
    const LandPlan& m_plan;
    TaskBranch m_branch;
    BaseBranch m_base;
    std::vector<CommitFacts> m_commits;
    // These are the base and the tip that the commits were listed for.
    std::pair<std::string, std::string> m_listed;
    // This is the task's last commit before we merged the base into it.
    std::string m_work;
    // We made this commit, so it has the message that was asked for.
    std::string m_worded;
    LandResult m_result;
};

} // namespace

void require_no_markers(const TaskBranch& branch, const std::string& base) {
    const auto& git = branch.git();
    auto files =
        zero_separated(git.must({"diff-tree", "-r", "-z", "-M", "--name-only", "-G^<{7} ", base, branch.tip()}));
    // Git's own check knows which of those lines are new, and heeds the attribute that the message names.
    std::erase_if(files, [&](const std::string& file) {
        const auto result =
            git.run({"--literal-pathspecs", "diff-tree", "-r", "--check", base, branch.tip(), "--", file});
        return !contains(result.output, ": leftover conflict marker");
    });
    if (!files.empty())
        throw Error(ExitCode::refused,
                    formatted("there are conflict markers in {}; resolve them, or if they belong there, set "
                              "conflict-marker-size=32 for the file in .gitattributes",
                              few_of(files)));
}

std::optional<Setback> check_branch(const TaskBranch& branch, const LandPlan& plan, Status& left) {
    if (!plan.check)
        return std::nullopt;
    plan.on_progress("running the check");
    if (!plan.check())
        return Setback{Setback::Kind::check};
    left = status_to_commit(branch.git());
    const auto files = left.paths(StatusEntry::Kind::changed);
    if (!files.empty() || left.head != branch.tip() || left.branch != branch.name())
        throw Error(ExitCode::refused, formatted("{} changed while the check ran; look at that, and land it again",
                                                 files.empty() ? "its branch" : few_of(files)));
    return std::nullopt;
}

LandResult land(Turn& turn, const LandPlan& plan) {
    return Landing(turn, plan).run();
}

} // namespace muntin::git
