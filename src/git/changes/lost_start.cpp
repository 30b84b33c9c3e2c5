#include "git/changes/lost_start.hpp"

#include "base/at_once.hpp"
#include "base/text.hpp"
#include "git/changes/history.hpp"
#include "git/lists.hpp"

#include <algorithm>

namespace muntin::git {
namespace {

// Says whether the tip's own work starts after `start`, a commit that the base no longer has. That is no longer so once
// the tip has caught up with the base.
bool base_lacks_start(const Git& git, const std::string& start, const std::string& tip, const std::string& base) {
    // Git exits with 1 only if it has both commits.
    if (start == base || git.run({"merge-base", "--is-ancestor", start, base}).exit_code != 1 ||
        !is_ancestor(git, start, tip))
        return false;
    const auto common = git.ask({"merge-base", tip, base});
    return !common || is_ancestor(git, *common, start);
}

bool has_line(std::string_view text, std::string_view line) {
    return std::ranges::count(lines_of(text), line) > 0;
}

// An amend or a rebase keeps a commit's author and date. Another commit may be from the same second, so it must also
// touch one of the same files.
bool has_rewritten_form(const Git& git, const std::string& commit, const std::string& base) {
    const auto own = git.must({"rev-list", "-1", "--no-merges", commit, '^' + base, "--"});
    if (own.empty())
        return false;
    const Words authors{"--literal-pathspecs", "rev-list",           "--no-merges",
                        "--full-history",      "--no-commit-header", "--format=%at %ae"};
    const auto author = git.must(followed_by(authors, {"-1", own, "--"}));
    const auto files = zero_separated(git.must({"diff-tree", "-r", "-z", "--name-only", "--no-commit-id", own}));
    return std::ranges::any_of(batches_of(files), [&](const Words& batch) {
        return has_line(git.must(followed_by(followed_by(authors, {base, '^' + commit, "--"}), batch)), author);
    });
}

// Returns the ids of the commits that were made in this worktree, one to a line.
std::string commits_made_here(const Git& git) {
    constexpr auto makes_commit =
        R"(--grep-reflog=^(commit|cherry-pick|revert)|\((pick|continue|squash|fixup|reword)\)|Merge made)";
    return git.ask({"rev-list", "--walk-reflogs", "-E", makes_commit, "HEAD", "--"}).value_or("");
}

// The user has taken the task's own work off the base again, so all of that is still to land.
bool is_undone_landing(const Git& git, std::string_view made_here, const std::string& commit, const std::string& base) {
    return has_line(made_here, commit) && !has_rewritten_form(git, commit, base);
}

// The task may have merged its base, or landed on it, since it began. The base's reflog tells where they last met.
std::optional<std::string> lost_meeting(const Git& git, const std::string& recorded, const std::string& tip,
                                        const BaseTip& base) {
    const auto ref = "refs/heads/" + base.branch;
    auto met = git.ask({"merge-base", "--fork-point", ref, tip});
    while (met && met != recorded && base_lacks_start(git, *met, tip, base.commit)) {
        if (!is_undone_landing(git, commits_made_here(git), *met, base.commit))
            return met;
        // What it had landed on may have been dropped too. That is where the base was before it first had this commit.
        const auto listing = git.must({"rev-list", "--walk-reflogs", ref, "--"});
        const auto moves = lines_of(listing);
        const auto first = std::find(moves.rbegin(), moves.rend(), *met);
        met = first == moves.rbegin() || first == moves.rend() ? std::nullopt : std::optional(std::string(first[-1]));
    }
    return std::nullopt;
}

} // namespace

std::string lost_start(const Git& git, const std::string& recorded, const std::string& tip, const BaseTip& base) {
    if (recorded.empty())
        return "";
    std::optional<std::string> met;
    bool lacks_recorded = false;
    all_at_once({[&] { met = tip == recorded ? std::nullopt : lost_meeting(git, recorded, tip, base); },
                 [&] { lacks_recorded = base_lacks_start(git, recorded, tip, base.commit); }});
    if (met && !git.ask({"merge-base", "--is-ancestor", *met, recorded}))
        return *met;
    return lacks_recorded ? recorded : "";
}

std::optional<std::string> own_work_beneath(const Git& git, const std::string& start, const std::string& base) {
    const auto made_here = commits_made_here(git);
    for (const auto& commit : commits_beyond(git, base, start)) {
        if (commit.parents.size() == 1 && is_undone_landing(git, made_here, commit.id, base))
            return commit.id;
    }
    return std::nullopt;
}

} // namespace muntin::git
