#include "base/at_once.hpp"
#include "base/counted.hpp"
#include "base/format.hpp"
#include "base/pty.hpp"
#include "base/scope_exit.hpp"
#include "base/text.hpp"
#include "client/landing/land.hpp"
#include "client/landing/task_site.hpp"
#include "client/landing/worktrees.hpp"
#include "protocol/operations/prompts.hpp"
#include "protocol/operations/review.hpp"
#include "ui/dashboard/app.hpp"
#include "ui/dashboard/modes/confirmation_box.hpp"
#include "ui/dashboard/modes/form.hpp"

namespace muntin::ui {
namespace {

using protocol::SessionInfo;

constexpr std::string_view restore_action = "restore";

void land_in_turn(App& app, const std::vector<SessionInfo>& sessions, const op::LandOptions& options);

class MessageForm : public Form {
public:
    MessageForm(const SessionInfo& session, op::LandOptions options)
        : Form("Land " + session.name, {"land", "landing…", "the landing goes on"}, false), m_session(session),
          m_options(std::move(options)), m_message(add_field("Message", "made from the task")) {}

private:
    void submit(App& app) override {
        m_options.message = m_message.value();
        land_in_turn(app, {m_session}, m_options);
        finish(app.model);
    }

    SessionInfo m_session;
    op::LandOptions m_options;
    const Field& m_message;
};

Confirmation::Answer with_own_message(const SessionInfo& session, const op::LandOptions& options) {
    const auto open = [session, options](App& app, const Intent&) {
        app.model.enter_mode(std::make_shared<MessageForm>(session, options));
    };
    return {{'e'}, "write the message", {"land", open}};
}

void offer_hand_over(App& app, const SessionInfo& session, const op::LandOptions& options, const op::Landed& landed) {
    constexpr std::size_t most_lines = 12;
    Confirmation question{formatted("{} did not land", session.name),
                          {{formatted("It {}.", landed.summary), {.role = Role::failed, .bold = true}}}};
    const auto output = lines_of(landed.output.unescaped());
    for (auto index = output.size() - std::min(output.size(), most_lines); index < output.size(); ++index)
        question.lines.push_back({std::string(output[index])});
    if (landed.message) {
        question.lines.push_back(
            {"The commit's message was " + quoted_text(landed.message->unescaped()) + '.', {.dim = true}});
        question.answers.push_back(with_own_message(session, options));
    }
    const auto send = [](App& its_app, const Intent& intent) {
        its_app.in_background([&its_app, intent] {
            its_app.call(op::Send{intent.session->target(), intent.text}).check();
            its_app.model.message = {
                formatted("asked {} to fix it; land it again when it is done", intent.session->name)};
        });
    };
    if (session.agent && session.live())
        question.answers.push_back({{'y'}, "hand it to the agent", {"land", send, session, landed.prompt.value()}});
    offer(app, std::move(question), session);
}

void discard_in_turn(App& app, std::vector<std::string> targets) {
    app.model.message = {"discarding…"};
    app.in_background([&app, targets = std::move(targets)] {
        std::vector<std::string> failures;
        std::vector<std::string> remarks;
        for (auto target = targets.begin(); target != targets.end(); ++target) {
            const auto discard = [&] {
                const auto move = client::discard(app.context, *target, [&] {
                    app.model.message = {"discarding: waiting for a landing…"};
                    app.draw_soon();
                });
                remarks.push_back(formatted("{} {}; {} brings it back", move.name, move.summary,
                                            app.model.keys.label(restore_action)));
                remarks.insert(remarks.end(), move.notes.begin(), move.notes.end());
            };
            std::vector<std::string> words{"discard"};
            words.insert(words.end(), target, targets.end());
            if (const auto failure = attempt([&] { app.see_through(words, discard); }))
                failures.push_back(formatted("not discarded: {}", failure->what()));
        }
        app.model.message = {join(failures.empty() ? remarks : failures, "; "), !failures.empty()};
    });
}

void offer_to_end_race(App& app, const op::Landed& landed) {
    const std::vector<std::string> rivals(landed.rivals.begin(), landed.rivals.end());
    const auto discard = [rivals](App& its_app, const Intent&) { discard_in_turn(its_app, rivals); };
    offer(app, {formatted("{} has landed", landed.name),
                {{formatted("Discard the rest of its race: {}?", join(rivals, ", "))},
                 {"They stay in the trash for a week.", {.dim = true}}},
                {{{'y'}, "discard", {"land", discard}}}});
}

// A repository's lock goes to any of those that wait for it, but a stacked task must follow the one beneath it.
void in_order_of_asking(App& app, const SessionInfo& session, const Callback& work) {
    auto& line = app.landing_line;
    const auto place = line.insert(line.end(), session.repository);
    const ScopeExit leave([&] {
        line.erase(place);
        app.landing_line_moved.notify();
    });
    app.landing_line_moved.wait_until([&] { return std::ranges::find(line, *place) == place; });
    work();
}

op::Landed land_one(App& app, const SessionInfo& session, op::LandOptions options) {
    options.turns = session.turns;
    const auto show = [&](const std::string& step) {
        app.model.landings[session.session_id] = step;
        app.model.message = {formatted("landing {}: {}…", session.name, step)};
        app.draw_soon();
    };
    const ScopeExit ended([&] { app.model.landings.erase(session.session_id); });
    // What the user is typing elsewhere must not become a passphrase.
    const auto lend_terminal = [&](const Callback& program) {
        if (!app.handoff && app.model.at_list())
            app.lend_terminal(program);
    };
    op::Landed landed;
    const auto land = [&] {
        show("committing");
        landed = client::land(app.context, session, options, show, lend_terminal);
    };
    const auto failure = attempt([&] {
        app.see_through(client::words_to_land(session, options), [&] { in_order_of_asking(app, session, land); });
    });
    auto alert = client::alert_for(session, landed, failure);
    // A session that has the whole terminal hides the dashboard's message.
    alert.shown_on = app.handoff ? "" : own_tty().value_or("");
    client::send_alert(app.context, alert);
    if (failure)
        throw Error(*failure);
    return landed;
}

void land_in_turn(App& app, const std::vector<SessionInfo>& sessions, const op::LandOptions& options) {
    for (const auto& session : sessions)
        app.model.landings[session.session_id] = "waiting for its turn";
    app.in_background([&app, sessions, options] {
        std::vector<std::string> failures;
        std::vector<std::string> remarks;
        for_all_at_once(sessions, [&](const SessionInfo& session) {
            op::Landed landed;
            if (const auto failure = attempt([&] { landed = land_one(app, session, options); })) {
                failures.push_back(formatted("cannot land {}: {}", session.name, failure->what()));
                return;
            }
            (landed.succeeded() ? remarks : failures).push_back(formatted("{} {}", landed.name, landed.summary));
            remarks.insert(remarks.end(), landed.notes.begin(), landed.notes.end());
            std::erase_if(landed.rivals,
                          [&](const auto& name) { return std::ranges::count(sessions, name, &SessionInfo::name) > 0; });
            if (landed.prompt)
                offer_hand_over(app, session, options, landed);
            else if (!landed.rivals.empty())
                offer_to_end_race(app, landed);
        });
        // Failures come first, since the end of a long message is cut.
        remarks.insert(remarks.begin(), failures.begin(), failures.end());
        app.model.message = {join(remarks, "; "), !failures.empty()};
    });
}

void list_names(Confirmation& question, const op::SomeNames& names, Role role) {
    for (const auto& name : names.first)
        question.lines.push_back({"  " + name, {.role = role}});
    if (const auto more = names.count - std::ssize(names.first); more > 0)
        question.lines.push_back({formatted("  and {} more", more), {.dim = true}});
}

void describe_landing(App& app, Confirmation& question, const SessionInfo& session) {
    auto task = client::worktree_of(app.context, session);
    if (!task.base)
        throw Error(
            formatted("it is not known which branch {0} lands on; run `muntin land {0} --base BRANCH`", task.name));
    // They do not land.
    task.ignored = {};
    question.lines.push_back(
        {formatted("{} → {}: {}", task.name, *task.base, client::holdings_in_words(task)), {.bold = true}});
    const auto warn = [&](std::string text) { question.lines.push_back({std::move(text), {.role = Role::waiting}}); };
    if (session.conflicts)
        warn(formatted("It conflicts with {}, which its agent can then be asked to resolve.", *task.base));
    if (session.pull_request && session.pull_request->state == protocol::PullRequestState::merged)
        warn(formatted("Its pull request has been merged already; {} clears the task away.",
                       app.model.keys.label("remove")));
    if (const auto comments = app.call(op::Comments{session.target()}); !comments.empty())
        warn(formatted("Its agent has yet to get {}.", counted(comments.size(), "comment")));
    question.lines.push_back(
        {task.new_files.count == 0 ? "No file is new." : counted(task.new_files.count, "new file") + ':'});
    list_names(question, task.new_files, Role::added);
}

void confirm_landing(App& app, const Intent& intent) {
    ask(app, formatted("Land {}?", names_in(intent.sessions)), [&app, sessions = intent.sessions] {
        Confirmation question;
        for (const auto& session : sessions) {
            if (!question.lines.empty())
                question.lines.emplace_back();
            describe_landing(app, question, session);
            if (session.race && std::ranges::count(sessions, session.race, &SessionInfo::race) > 1)
                question.lines.push_back({"Another of these is its rival in a race.", {.role = Role::waiting}});
        }
        const auto answer = [&](char32_t key, std::string meaning, op::LandBy by) {
            const auto run = [sessions, by](App& its_app, const Intent&) { land_in_turn(its_app, sessions, {by}); };
            question.answers.push_back({{key}, std::move(meaning), {"land", run}});
        };
        answer('y', "land", op::LandBy::squash);
        answer('r', "by rebase", op::LandBy::rebase);
        answer('m', "by merge", op::LandBy::merge);
        answer('p', "pull request", op::LandBy::pull_request);
        if (sessions.size() == 1)
            question.answers.push_back(with_own_message(sessions.front(), {}));
        return question;
    });
}

std::string why_not_land(const Model& model, const SessionInfo& session) {
    // For a second agent in a task's worktree, the box names the task.
    if (!session.worktree && !session.base)
        return formatted("{} is no task, as it has no worktree of its own", session.name);
    if (model.landings.contains(session.session_id))
        return formatted("{} is being landed", session.name);
    return client::why_mid_turn(session);
}

// Returns whether the worktree can be discarded.
bool describe_worktree(App& app, Confirmation& question, const SessionInfo& session) {
    op::WorktreeEntry task;
    // A session can be removed whatever has become of its worktree.
    if (const auto failure = attempt([&] { task = client::worktree_of(app.context, session); })) {
        question.lines.push_back({failure->what()});
        return false;
    }
    question.lines.push_back(
        {formatted("The worktree of {} holds {}.", session.name, client::holdings_in_words(task)), {.bold = true}});
    list_names(question, task.changed, Role::waiting);
    list_names(question, task.untracked, Role::added);
    return task.made_by_muntin;
}

void restore_as_picked(App& app, const Intent& picked) {
    app.model.message = {"restoring…"};
    app.in_background([&app, name = picked.text] { restore_task(app, name); });
}

void offer_trash(App& app, const Intent&) {
    app.in_background_alone([&app] {
        auto trashed = client::list_worktrees(app.context, client::WhichWorktrees::trashed);
        if (trashed.empty())
            throw Error("the trash is empty");
        std::ranges::sort(trashed, std::greater(), &op::WorktreeEntry::kept_until);
        std::vector<Picker::Choice> choices;
        for (const auto& entry : trashed) {
            // A name stands for the latest task that had it.
            if (std::ranges::count(choices, std::string(entry.name), &Picker::Choice::name) == 0)
                choices.push_back({entry.name, formatted("{} in {}", entry.remark.value_or(""),
                                                         printable(Path(entry.repository).filename().string()))});
        }
        // This starts an agent, so the Enter that ends a sentence must not do it.
        if (app.model.at_list())
            open_picker(app.model, {"Restore from the trash",
                                    std::move(choices),
                                    KeyEffect::send_answer,
                                    {restore_action, restore_as_picked},
                                    true});
    });
}

} // namespace

void restore_task(App& app, const std::string& name) {
    const auto move = client::restore(app.context, name);
    if (const auto session = client::session_named(app.context, move.name); session && !session->archived)
        app.model.add_started(*session);
    auto remarks = move.notes;
    remarks.insert(remarks.begin(), formatted("{} {}", move.name, move.summary));
    app.model.message = {join(remarks, "; ")};
}

void offer_to_discard(App& app, const Intent& removal) {
    const bool runs = std::ranges::any_of(removal.sessions, &SessionInfo::live);
    ask(app, formatted("{} {}?", runs ? "Stop and remove" : "Remove", names_in(removal.sessions)), [&app, removal] {
        Confirmation question{.lines = {{}}, .answers = {{{'y'}, "remove", removal}}};
        std::vector<SessionInfo> tasks;
        std::vector<std::string> targets;
        for (const auto& session : removal.sessions) {
            if (session.worktree && describe_worktree(app, question, session)) {
                tasks.push_back(session);
                targets.push_back(session.target());
            }
        }
        // These come first, so that a long list of files cannot hide them.
        question.lines.insert(question.lines.begin(),
                              {"Removing keeps the branch, and a worktree with files of its own."});
        if (tasks.empty())
            return question;
        question.lines.insert(question.lines.begin() + 1, {"Discarding moves both to the trash, for a week."});
        const auto discard = [targets](App& its_app, const Intent&) { discard_in_turn(its_app, targets); };
        question.answers.push_back({{'d'},
                                    tasks.size() == removal.sessions.size() ? "discard" : "discard " + names_in(tasks),
                                    {"remove", discard}});
        return question;
    });
}

std::vector<Action> landing_actions() {
    return {Action{"land",
                   {{'M'}},
                   {.help = "land the task", .hint = "land", .title = "land: commit, check, merge and clear away"},
                   KeyEffect::open,
                   Needs::reachable_session,
                   confirm_landing,
                   why_not_land}
                .taking_marks(),
            {restore_action,
             {{'T'}},
             {.help = "restore a task from the trash", .palette_only = true},
             KeyEffect::open,
             Needs::nothing,
             offer_trash}};
}

} // namespace muntin::ui
