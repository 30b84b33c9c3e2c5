#include "client/landing/land.hpp"

#include "base/counted.hpp"
#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "client/check.hpp"
#include "client/landing/pull_request.hpp"
#include "client/landing/task_site.hpp"
#include "client/program_output.hpp"
#include "client/project.hpp"
#include "git/changes/history.hpp"
#include "git/landing/land.hpp"
#include "git/landing/submodules.hpp"
#include "git/lists.hpp"
#include "git/status.hpp"
#include "git/workspace.hpp"
#include "protocol/operations/control.hpp"
#include "protocol/operations/prompts.hpp"
#include "protocol/operations/review.hpp"
#include "protocol/operations/sessions.hpp"
#include "protocol/operations/viewing.hpp"

namespace muntin::client {
namespace {

using op::LandOutcome;

git::LandMethod method_of(op::LandBy by) {
    if (by == op::LandBy::rebase)
        return git::LandMethod::rebase;
    return by == op::LandBy::merge ? git::LandMethod::merge : git::LandMethod::squash;
}

// `start` is given if the base lacks that commit, which a merge would bring back.
std::string conflict_prompt(const std::string& base, const git::Words& files, op::LandBy by, const std::string& start) {
    constexpr std::size_t most_listed = 50;
    // The user's merge.ff may forbid a merge commit.
    const auto command = !start.empty()             ? git::Words{"git", "rebase", "--onto", base, start}
                         : by == op::LandBy::rebase ? git::Words{"git", "rebase", base}
                                                    : git::Words{"git", "merge", base, "--ff"};
    auto prompt = formatted("This branch conflicts with {}, so it cannot land. Run `{}`, resolve the conflicts so "
                            "that both sides' changes keep working, and complete the {}. These files conflict:\n",
                            printable(base), printable(shell_line(command)), command[1]);
    for (std::size_t index = 0; index < std::min(files.size(), most_listed); ++index)
        prompt += "\n    " + printable(files[index]);
    return prompt;
}

std::vector<git::TaskRecord> stacked_on(const git::TaskRecord& task) {
    auto tasks = git::tasks_of(task.repository);
    std::erase_if(tasks, [&](const git::TaskRecord& other) { return other.base != task.branch; });
    return tasks;
}

// One task on its way from its worktree to its base, and then to the trash.
class TaskLanding {
public:
    TaskLanding(Context& context, const protocol::SessionInfo& session, const op::LandOptions& options,
                Progress on_progress, const LendTerminal& lend_terminal)
        : m_context(context), m_session(session), m_options(options), m_on_progress(std::move(on_progress)),
          m_site(context, TaskSite::repository_of(context, session),
                 [this] { m_on_progress("waiting for another landing"); }) {
        m_site.turn.lend_terminal = lend_terminal;
    }

    op::Landed run() {
        m_result.name = m_session.name;
        if (const auto entry = m_site.trashed(m_session)) {
            if (!entry->landed)
                throw Error(ExitCode::refused,
                            formatted("it was discarded; `muntin restore {}` brings it back", m_session.name));
            m_result.outcome = LandOutcome::nothing_new;
            m_result.summary = "has been landed already";
        } else {
            land_worktree();
        }
        std::ranges::copy(m_site.finish(), std::back_inserter(m_result.notes));
        return m_result;
    }

private:
    void land_worktree() {
        git::require_not_replaced(m_session.worktree->path, m_session.worktree->id);
        auto task = m_site.task_at(m_session.worktree->path);
        if (!task || !std::filesystem::is_directory(task->worktree))
            throw Error(formatted("its worktree {} is missing", quoted_path(m_session.worktree->path)));
        const auto plan = plan_for(*task);
        m_result.base = plan.base;
        plan.confirm();
        if (m_options.by == op::LandBy::pull_request)
            return propose(plan);

        note_stacked_tasks(*task);
        const auto landed = git::land(m_site.turn, plan);
        // A hook may have objected to the message itself. After any other setback it is good for the next try.
        const auto message =
            landed.setback && landed.setback->kind != git::Setback::Kind::hook ? plan.message.value_or("") : "";
        if (task->base != plan.base || task->message != message) {
            task->base = plan.base;
            task->message = message;
            task->save();
        }
        if (landed.setback)
            return describe(*landed.setback, plan.base, landed.lost_start);
        if (!landed.lost_start.empty() && !base_has_copy_of(landed.lost_start, plan.base))
            m_result.notes.push_back(
                formatted("only its own commits were taken, since {} does not have {}, which it started from",
                          printable(plan.base), landed.lost_start.substr(0, 10)));
        if (landed.commit.empty()) {
            m_result.outcome = LandOutcome::nothing_new;
            m_result.summary = formatted("has nothing that {} lacks", printable(plan.base));
        } else {
            m_result.commit = landed.commit;
            m_result.summary = formatted("landed on {} as {}", printable(plan.base), landed.commit.substr(0, 10));
        }
        // The base has moved, so no failure from here on may read as if it had not.
        const auto failure = attempt([&] {
            record();
            if (const auto comments = m_context.runtime().call(op::Comments{m_session.target()}); !comments.empty())
                m_result.notes.push_back(
                    formatted("its agent never got {} of your review", counted(comments.size(), "comment")));
            if (m_result.commit)
                find_rivals(*task);
            if (!m_options.keep)
                clear_away(*task, landed.left);
        });
        if (failure)
            throw Error(formatted("it {}, but was not cleared away: {}; land it again to finish", m_result.summary,
                                  failure->what()));
    }

    git::LandPlan plan_for(const git::TaskRecord& task) {
        const auto base = m_options.base ? m_options.base : task.base;
        if (!base)
            throw Error(ExitCode::bad_usage, "it is not known which branch it lands on; name that with --base");
        if (const auto distrust = ignored_setting(m_context, task.worktree, "check"))
            throw Error(ExitCode::refused, *distrust);
        git::LandPlan plan{.worktree = task.worktree,
                           .base = *base,
                           .starts_after = base == task.base ? task.starts_after : "",
                           .method = method_of(m_options.by),
                           .keeps_commits = !task.made_branch || task.branch != task.first_branch,
                           .message = m_options.message || task.message.empty() ? m_options.message : task.message,
                           .title = m_session.title.empty() ? std::string(m_session.name) : m_session.title.unescaped(),
                           .confirm = [this, task] { confirm(task); },
                           .on_progress = m_on_progress};
        if (!project_config(m_context, task.worktree).check.empty()) {
            plan.check = [this] {
                m_check = check_session(m_context, m_session);
                return !m_check || m_check->passed();
            };
        } else {
            require_no_check_on(*base, task);
        }
        return plan;
    }

    // The main checkout's file is the one that counts, but that checkout may be on a branch that has none.
    void require_no_check_on(const std::string& base, const git::TaskRecord& task) const {
        const auto checkout = project_folder_of(task.worktree);
        if (const auto folders = git::git_folders_of(checkout); folders && git::branch_named_by(folders->own) == base)
            return;
        const auto text = m_site.turn.git().ask({"cat-file", "blob", formatted("refs/heads/{}:muntin.json", base)});
        if (text && may_have_key(*text, "check"))
            throw Error(ExitCode::refused, formatted("{} has a check in its muntin.json, but the branch that is "
                                                     "checked out in {} has none; switch to one that has it",
                                                     quoted_text(base), quoted_path(checkout)));
    }

    // A rebase, as by `git pull --rebase`, gives a commit another id and loses nothing.
    bool base_has_copy_of(const std::string& commit, const std::string& base) const {
        return m_site.turn.git().ask({"rev-list", "--cherry-pick", "--right-only", "--no-merges",
                                      formatted("refs/heads/{}...{}", base, commit)}) == "";
    }

    // Landing rewrites this branch, after which nothing would tell where the work of those that stand on it begins.
    void note_stacked_tasks(const git::TaskRecord& task) const {
        for (auto other : stacked_on(task)) {
            const auto& git = m_site.turn.git();
            const auto common = git.ask({"merge-base", "refs/heads/" + task.branch, "refs/heads/" + other.branch});
            // A second try finds the branch rewritten already.
            if (!common || (git.commit(other.starts_after) && git::is_ancestor(git, *common, other.starts_after)))
                continue;
            other.starts_after = *common;
            other.save();
        }
    }

    void confirm(const git::TaskRecord& task) {
        if (std::filesystem::remove(task.own_folder / discard_mark))
            throw Error(ExitCode::refused, "you have asked to discard it; if you want it after all, land it again");
        require_rest(task.worktree);
        if (m_options.turns && m_context.runtime().call(op::Find{m_session.target()}).turns > *m_options.turns)
            throw Error(ExitCode::refused,
                        "its agent has been at work since you asked; look at that, and land it again");
    }

    void require_rest(const Path& worktree) {
        for (const auto& session : users_of(m_context, worktree)) {
            if (const auto reason = why_mid_turn(session); !reason.empty())
                throw Error(ExitCode::refused, reason);
            if (m_session.archived && session.worktree)
                throw Error(ExitCode::refused,
                            formatted("it is archived, and its worktree now belongs to '{}'", session.name));
        }
    }

    void propose(const git::LandPlan& plan) {
        const auto proposed = open_pull_request(m_site.turn, plan);
        if (const auto* setback = std::get_if<git::Setback>(&proposed))
            return describe(*setback, plan.base);
        const auto& request = m_result.pull_request.emplace(std::get<protocol::PullRequest>(proposed));
        m_result.outcome = LandOutcome::pull_request;
        m_result.summary = formatted("is pull request #{}: {}", request.number, printable(request.url));
        m_context.runtime().call(op::NotePullRequest{m_session.target(), request});
        record();
    }

    void record() {
        m_context.runtime().call(
            op::NoteLanding{m_session.session_id, "land", m_result.summary, m_result.commit.has_value()});
    }

    void describe(const git::Setback& setback, const std::string& base, const std::string& lacked_start = "") {
        switch (setback.kind) {
        case git::Setback::Kind::conflict:
            m_result.outcome = LandOutcome::conflict;
            m_result.summary = formatted("conflicts with {} in {}", printable(base), git::few_of(setback.files));
            m_result.conflicts = setback.files;
            m_result.prompt = conflict_prompt(base, setback.files, m_options.by, lacked_start);
            return;
        case git::Setback::Kind::check:
            m_result.outcome = LandOutcome::check_failed;
            m_result.summary = formatted("failed its check, with exit code {}", m_check.value().exit_code);
            m_result.output = AgentText(quoted_output(m_check->output));
            m_result.prompt = prompt_about(*m_check);
            return;
        case git::Setback::Kind::hook:
            m_result.outcome = LandOutcome::hook_failed;
            m_result.summary = "was turned down by a git hook";
            m_result.output = AgentText(quoted_output(setback.output));
            m_result.prompt = "A git hook turned down the commit of this branch's work. Find the cause, fix it and "
                              "commit. It printed:\n\n" +
                              m_result.output.unescaped();
            if (!setback.message.empty())
                m_result.message = AgentText(setback.message);
            return;
        }
    }

    void find_rivals(const git::TaskRecord& task) {
        if (task.race.empty())
            return;
        for (const auto& other : git::tasks_of(task.repository)) {
            if (other.race != task.race || other.worktree == task.worktree)
                continue;
            const auto users = users_of(m_context, other.worktree);
            const auto owner = std::ranges::find_if(users, [](const auto& each) { return each.worktree.has_value(); });
            m_result.rivals.emplace_back(owner == users.end() ? other.branch : std::string(owner->name));
        }
    }

    void clear_away(const git::TaskRecord& task, const git::Status& left) {
        const auto keep = [&](const std::string& reason) {
            m_result.notes.push_back("kept its worktree, as " + reason);
        };
        // Nothing tells the check's own output from work that somebody did meanwhile.
        if (const auto fresh = left.paths(git::StatusEntry::Kind::untracked); !fresh.empty())
            return keep(git::few_of(fresh) +
                        " appeared during the check; land it again to take that too, or discard it");
        m_on_progress("clearing it away");
        if (git::status_to_commit(m_site.turn.git_in(task.worktree)) != left)
            return keep("it has changed since it was committed");
        if (const auto failure = attempt([&] { require_rest(task.worktree); })) {
            if (failure->code() != ExitCode::refused)
                throw Error(*failure);
            return keep("an agent is at work there again");
        }
        if (const auto reason = m_site.why_keep(task, &m_session)) {
            m_context.runtime().call(op::Archive{m_session.target()});
            return keep(*reason);
        }
        // What was to land on this branch would otherwise never reach its base.
        for (auto other : stacked_on(task)) {
            if (other.branch == task.base || !task.made_branch)
                continue;
            other.base = task.base;
            other.save();
            m_result.notes.push_back(
                formatted("the branch {} now lands on {}", quoted_text(other.branch), quoted_text(*task.base)));
        }
        m_site.clear_away(task, &m_session, true);
        if (!m_result.commit)
            m_result.summary += formatted(", and was cleared away; `muntin restore {}` brings it back", m_session.name);
    }

    Context& m_context;
    const protocol::SessionInfo& m_session;
    const op::LandOptions& m_options;
    Progress m_on_progress;
    TaskSite m_site;
    std::optional<CheckResult> m_check;
    op::Landed m_result;
};

} // namespace

std::string why_mid_turn(const protocol::SessionInfo& session) {
    using enum protocol::State;
    if (!session.agent || !session.live())
        return "";
    if (session.state == starting && session.held_prompts == 0)
        return formatted("'{}' is still starting; wait for it", session.name);
    if (session.state == blocked)
        return formatted("'{}' is waiting for an answer; give that, or stop it, first", session.name);
    const bool at_work =
        session.state == busy || session.state == stalled || session.state == starting || session.queued();
    if (at_work || session.held_prompts > 0)
        return formatted("'{}' is in the middle of its work; wait for it, or interrupt it", session.name);
    return "";
}

op::Landed land(Context& context, const protocol::SessionInfo& session, const op::LandOptions& options,
                const Progress& on_progress, const LendTerminal& lend_terminal) {
    if (options.message && (trimmed(*options.message).empty() || options.message->find('\0') != std::string::npos))
        throw Error(ExitCode::bad_usage, "--message must be text, and not empty");
    require_task(context, session);
    if (session.remote)
        return context.runtime().call(op::RemoteLand{session.target(), options});
    context.runtime().call(op::RequireOperator{"land"});
    auto result = TaskLanding(context, session, options, on_progress, lend_terminal).run();
    if (result.prompt && options.ask_agent) {
        const auto failure = attempt([&] {
            context.runtime().call(op::Send{session.target(), *result.prompt}).check();
        });
        result.asked_agent = !failure;
        if (failure)
            result.notes.push_back(formatted("its agent was not asked: {}", failure->what()));
    }
    return result;
}

op::AlertLanding alert_for(const protocol::SessionInfo& session, const op::Landed& landed,
                           const std::optional<Error>& failure) {
    if (failure)
        return {session, false, formatted("did not land: {}", failure->what())};
    return {session, landed.succeeded(), join(git::followed_by({landed.summary}, landed.notes), "; ")};
}

void send_alert(Context& context, const op::AlertLanding& alert) {
    best_effort("alert the user", [&] { context.runtime().call(alert); });
}

std::vector<std::string> words_to_land(const protocol::SessionInfo& session, const op::LandOptions& options) {
    std::vector<std::string> words{"land", "--alert", "--" + std::string(op::flag_of(options.by))};
    if (options.message)
        words.push_back("--message=" + *options.message);
    if (options.turns)
        words.push_back(formatted("--turns={}", *options.turns));
    words.push_back(session.target());
    return words;
}

} // namespace muntin::client
