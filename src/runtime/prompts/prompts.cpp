#include "runtime/prompts/prompts.hpp"

#include "agents/prompt.hpp"
#include "agents/prompt_signs.hpp"
#include "base/format.hpp"
#include "base/scope_exit.hpp"

namespace muntin::runtime {
namespace {

using namespace std::chrono_literals;
using protocol::State;
using Outcome = protocol::Delivery::Outcome;

// For a wrapper to become the agent, or a screen between two states to become one of them.
constexpr Duration recognition_time = 1500ms;
// A sender waits this long for an agent that is starting, since it would rather hear "delivered" than "queued".
constexpr Duration start_time = 20s;
constexpr Duration paste_time = 5s;
constexpr Duration submit_time = 10s;
// For a report of the turn's start to catch up with the turn's first dialog.
constexpr Duration announcement_time = 2s;
// A turn may be too short to be seen, and a slash command has none.
constexpr Duration turn_start_time = 3s;
// For a screen that is neither at work nor ready for a prompt to pass by itself.
constexpr Duration obstacle_time = 5s;
// An agent that is the session's own program is seen to leave a moment before its host says that it has ended.
constexpr Duration ending_time = 2s;
constexpr Duration longest_retry_pause = 60s;
constexpr int most_held = 100;

Gate::Purpose purpose_of(const Prompt& prompt) {
    return {prompt.actor, "send", {{"prompt", prompt.id}, {"subject", excerpt(prompt.text)}}};
}

bool can_take_prompt(const Session& session) {
    return session.watch && !session.record.stop_asked && !session.record.awaits_conversation &&
           !session.watch->tracker().why_not_prompt();
}

bool composer_shows(const Session& session, const Prompt& prompt) {
    const auto* draft = session.watch ? &session.watch->reading().draft : nullptr;
    return draft && *draft && agents::draft_is(session.watch->agent(), **draft, prompt.text);
}

// Whether the session has ended. If there are signs that it is about to, this waits to see.
bool has_ended(Session& session) {
    if (session.record.stop_asked || !session.watch)
        session.changed.wait_until([&] { return session.gone(); },
                                   session.record.stop_asked ? never : after(ending_time));
    return session.gone();
}

// Whether a prompt that an earlier runtime was typing can be taken up where that one ended.
bool can_go_on(Session& session, const Prompt& prompt) {
    if (prompt.step != Prompt::Step::paste)
        return prompt.step == Prompt::Step::none;
    session.changed.wait_until([&] { return session.gone() || session.link->size(); });
    // A paste that was never sent goes with its agent, and can be made again in the next one.
    return session.changed.wait_until([&] { return session.gone() || composer_shows(session, prompt); },
                                      after(paste_time));
}

// Why a prompt should be refused rather than held; nothing if it can be typed, or will be once the agent is ready.
std::optional<std::string> why_not_hold(const Session& session, bool behind_others) {
    if (session.queued() && session.record.agent)
        return std::nullopt;
    if (!session.watch || session.gone())
        return why_no_agent(session);
    const auto state = session.state();
    if (state == State::blocked)
        return "a dialog is open; answer it first";
    if (state == State::starting || state == State::busy || state == State::stalled || behind_others) {
        // Nothing would be left to watch the pane for us.
        if (session.origin == protocol::Origin::found)
            return "the agent is not ready, and prompts are held only for a pane that has been adopted";
        return std::nullopt;
    }
    return session.watch->tracker().why_not_prompt();
}

} // namespace

void Prompts::restore() {
    for (const auto& session : m_services.sessions.all())
        take_up(session);
}

void Prompts::take_up(const SessionRef& session) {
    if (m_store.next(session->key()))
        start_worker(session);
}

void Prompts::await_rest(Session& session) {
    session.changed.wait_until([&] { return !session.gone() || !m_served.contains(&session); });
}

void Prompts::hand_over(const Session& found, const std::string& name) {
    m_store.rename(found.key(), name);
}

void Prompts::give_up(Session& session, const std::string& reason) {
    while (auto prompt = m_store.next(session.key())) {
        if (prompt->held()) {
            *prompt = refuse(session, *prompt, reason);
            record_whole(session, *prompt);
        }
        prompt->turn = Prompt::Turn::none;
        m_store.update(session.key(), *prompt);
    }
}

Prompt Prompts::send(const SessionRef& session, Prompt prompt, bool raw) {
    const auto attention = session->link->attend();
    m_services.sessions.look_again(*session);
    const auto recognised = [&] {
        return session->gone() || session->queued() || (session->watch && session->state() != State::unknown);
    };
    session->changed.wait_until(recognised, after(recognition_time));

    take_up(session);
    const auto& key = session->key();
    const auto earlier = m_store.find(key, prompt.id);
    const bool known = session->watch || (session->queued() && session->record.agent);
    if (known)
        prompt.text = agents::prepare_prompt(m_services.sessions.agent_of(*session), prompt.text, raw);
    if (earlier && earlier->delivery.outcome != Outcome::refused) {
        if (known && earlier->text != prompt.text)
            throw Error(ExitCode::bad_usage, "the id " + quoted_text(prompt.id) + " was used for another prompt");
    } else if (const auto reason = why_not_hold(*session, m_served.contains(session.get()))) {
        return refuse(*session, std::move(prompt), *reason);
    } else if (session->held_prompts >= most_held) {
        return refuse(*session, std::move(prompt), formatted("{} prompts are already waiting", most_held));
    } else {
        hold(session, prompt);
    }

    const auto awaited = m_awaited.emplace(session.get(), prompt.id);
    const ScopeExit leave([&] { m_awaited.erase(awaited); });
    const bool was_at_prompt = can_take_prompt(*session) && session->held_prompts == 1 && !session->following_turn;
    const auto settled = [&] {
        prompt = find(*session, prompt.id);
        const bool next_in_line = session->held_prompts == 1 && !session->following_turn;
        return !prompt.held() ||
               (!prompt.typing && session->state() != State::starting && !(next_in_line && can_take_prompt(*session)));
    };
    if (!session->changed.wait_until(settled, after(start_time)))
        session->changed.wait_until([&] { return settled() || !prompt.typing; });
    // A dialog or a draft got in first. The sender hears so, as they would have a moment later.
    if (const auto reason = was_at_prompt && prompt.held() ? why_not_hold(*session, false) : std::nullopt) {
        prompt = refuse(*session, std::move(prompt), *reason);
        save(*session, prompt);
    }
    return prompt;
}

void Prompts::hold(const SessionRef& session, const Prompt& prompt) {
    m_store.add(session->key(), prompt);
    start_worker(session);
}

bool Prompts::withdraw(Session& session, const std::string& id, const std::string& reason) {
    const auto prompt = m_store.find(session.key(), id);
    if (!prompt || !prompt->held() || prompt->typing)
        return !prompt;
    const bool next_in_line = m_store.next(session.key()).value().id == id;
    m_store.update(session.key(), refuse(session, *prompt, reason));
    // Or a resume would give it after all.
    if (next_in_line && std::exchange(session.record.first_prompt, std::nullopt))
        m_services.sessions.update(session);
    session.held_prompts = m_store.held_count(session.key());
    m_services.sessions.announce(session);
    return true;
}

bool Prompts::knows(const Session& session, const std::string& id) {
    const auto prompt = m_store.find(session.key(), id);
    return prompt && prompt->delivery.outcome != Outcome::refused;
}

Prompt Prompts::find(const Session& session, const std::string& id) {
    if (auto prompt = m_store.find(session.key(), id))
        return *std::move(prompt);
    throw Error(ExitCode::no_such_target, formatted("'{}' has no prompt {}", session.record.name, quoted_text(id)));
}

void Prompts::start_worker(const SessionRef& session) {
    session->held_prompts = m_store.held_count(session->key());
    m_services.sessions.announce(*session);
    if (!m_served.insert(session.get()).second)
        return;
    m_workers.start([this, session] {
        const auto attention = session->link->attend();
        // If the database cannot be read, the prompts stay there for the next send or the next runtime.
        attempt([&] { serve(session); });
        m_served.erase(session.get());
        session->following_turn = session->prompt_approves_nothing = false;
        m_services.sessions.announce(*session);
    });
}

void Prompts::serve(const SessionRef& session) {
    const bool was_running = !session->gone();
    Duration pause{};
    while (auto prompt = session->removed ? std::nullopt : m_store.next(session->key())) {
        session->prompt_approves_nothing = prompt->approves_nothing;
        if (prompt->typing && !can_go_on(*session, *prompt)) {
            prompt->typing = false;
            prompt->delivery = {Outcome::uncertain, "the runtime ended, and may have typed it; look at the session"};
            report_failure(*session, *prompt);
        } else if (!prompt->held()) {
            follow_turn(*session, *prompt, 0);
        } else if (session->gone()) {
            if (std::exchange(prompt->typing, false))
                save(*session, *prompt);
            if (was_running)
                m_services.supervisor.notify_user(*session, "prompt_stuck",
                                                  "it has ended with prompts held; `muntin held` lists them");
            return;
        } else if (deliver(session, *prompt)) {
            pause = {};
        } else {
            if (pause == Duration())
                m_services.supervisor.notify_user(*session, "prompt_stuck",
                                                  "a prompt is kept waiting: " + prompt->delivery.reason);
            pause = std::clamp<Duration>(2 * pause, 1s, longest_retry_pause);
            session->changed.wait(after(pause));
        }
    }
}

// Returns when the agent can take a prompt, or there is no more use in waiting.
void Prompts::await_chance(Session& session) {
    // An agent that has left a shell is not waited for: the next to start there would get a prompt not meant for it.
    const auto agent_left = [&] { return !session.watch && session.link->size(); };
    const auto over = [&] {
        return session.gone() || session.held_prompts == 0 || agent_left() || can_take_prompt(session);
    };
    // Such as a draft. A turn ends by itself, and a dialog makes its own call.
    const auto obstacle = [&] {
        const auto state = session.state();
        const bool idle = state == State::ready || state == State::error || state == State::unknown;
        return idle && session.watch ? session.watch->tracker().why_not_prompt() : std::nullopt;
    };
    while (!over()) {
        session.changed.wait_until([&] { return over() || obstacle(); });
        if (session.changed.wait_until([&] { return over() || !obstacle(); }, after(obstacle_time)))
            continue;
        m_services.supervisor.notify_user(session, "prompt_stuck", "a prompt is kept waiting: " + obstacle().value());
        session.changed.wait_until([&] { return over() || !obstacle(); });
    }
}

bool Prompts::deliver(const SessionRef& session, Prompt& prompt) {
    const bool pasted = prompt.typing && prompt.step == Prompt::Step::paste;
    if (!pasted && std::exchange(prompt.typing, false))
        save(*session, prompt);
    if (!pasted)
        await_chance(*session);
    if (has_ended(*session))
        return true;
    // It may have been withdrawn meanwhile, and its id given to another.
    const auto next = m_store.next(session->key());
    if (!next || next->id != prompt.id || next->text != prompt.text)
        return true;

    // Until now a resume would have had to give the first prompt again, and from now on it must not.
    if (can_take_prompt(*session) && std::exchange(session->record.first_prompt, std::nullopt))
        m_services.sessions.update(*session);
    const auto first_step = prompt.step = pasted ? Prompt::Step::paste : Prompt::Step::none;
    prompt.typing = true;
    save(*session, prompt);
    Attempt tried{.pasted = pasted};
    const auto failure = attempt([&] {
        prompt.delivery = Gate::pass(m_services, session, purpose_of(prompt), [&](Gate& gate) {
            const ScopeExit note([&] {
                tried.pasted |= gate.wrote();
                tried.put_off = gate.was_put_off();
            });
            type(gate, prompt, tried);
        });
    });
    if (failure)
        prompt.delivery = {Outcome::refused, failure->what()};

    // Whoever was told "queued" relies on another try, for as long as the prompt is known not to have been sent.
    const bool promised = !m_awaited.contains({session.get(), prompt.id});
    const auto hold_again = [&](Prompt::Step step) {
        auto held = prompt;
        held.delivery = {Outcome::queued};
        held.step = step;
        held.typing = step != Prompt::Step::none;
        save(*session, held);
    };
    if (prompt.delivery.outcome == Outcome::refused) {
        const bool forestalled = !failure && !tried.pasted && session->watch && !can_take_prompt(*session);
        if ((promised && has_ended(*session)) || (forestalled && !session->gone())) {
            hold_again(Prompt::Step::none);
            return true;
        }
        // Nothing was typed, because of a full disk or a stopped host.
        if (failure && !session->gone() && (pasted || promised)) {
            hold_again(first_step);
            Condition().wait(after(write_retry_time));
            return true;
        }
        if (tried.put_off && promised && (!tried.pasted || composer_shows(*session, prompt))) {
            hold_again(tried.pasted ? Prompt::Step::paste : Prompt::Step::none);
            return false;
        }
    }
    prompt.typing = false;
    if (prompt.delivery.outcome == Outcome::delivered || tried.hidden)
        follow_turn(*session, prompt, tried.turn);
    else
        report_failure(*session, prompt);
    return true;
}

void Prompts::report_failure(Session& session, const Prompt& prompt) {
    save(session, prompt);
    if (m_awaited.contains({&session, prompt.id}))
        return;
    record_whole(session, prompt);
    m_services.supervisor.notify_user(
        session, "prompt_failed", "a prompt was not delivered, but `muntin audit` has it: " + prompt.delivery.reason);
}

// The record has only the start of a long prompt, which is not enough for whoever must send it again.
void Prompts::record_whole(const Session& session, const Prompt& prompt) {
    if (const auto whole = protocol::to_json(prompt.text); excerpt(prompt.text) != whole)
        m_services.journal.note_done(session.record.name, prompt.actor, "keep unsent prompt",
                                     {{"prompt", prompt.id}, {"subject", whole}});
}

void Prompts::type(Gate& gate, Prompt& prompt, Attempt& attempt) {
    const auto& tracker = gate.watch().tracker();
    const auto echoes = [&] { return agents::echoes_of(prompt.text, gate.watch().screen(), gate.reading()); };
    const auto earlier_echoes = echoes();
    if (std::exchange(prompt.step, Prompt::Step::paste) == Prompt::Step::none) {
        save(gate.session(), prompt);
        gate.write([&] { return tracker.why_not_prompt(); },
                   [&] { return std::vector<vt::InputEvent>{vt::PasteEvent{prompt.text}}; }, Gate::Effect::prepares);
    }
    gate.wait_until([&] { return !tracker.why_not_submit(prompt.text) || gate.reading().dialog; }, paste_time);
    gate.pause(gate.watch().agent().enter_delay);

    const auto obstacle = [&]() -> std::optional<std::string> {
        const auto reason = tracker.why_not_submit(prompt.text);
        return reason ? std::optional(*reason + ", so Enter was not pressed; the text may be left in its composer")
                      : reason;
    };
    std::uint64_t announced = 0;
    Deadline entered_at;
    const auto enter = [&] {
        attempt.turn = tracker.turns_started() + 1;
        announced = tracker.turns_announced();
        entered_at = Clock::now();
        return std::vector<vt::InputEvent>{vt::KeyEvent{vt::key::enter}};
    };
    prompt.step = Prompt::Step::enter;
    save(gate.session(), prompt);
    // After a power cut the prompt would otherwise count as held, and be sent a second time.
    m_store.sync();
    gate.write(obstacle, enter, Gate::Effect::commits);
    const auto taken = [&] {
        if (tracker.turns_announced() > announced)
            return true;
        if (composer_shows(gate.session(), prompt))
            return false;
        // A dialog may be the turn's own, or may have swallowed the Enter. Only an announcement or an echo tells.
        if (gate.reading().dialog && !prompt.text.starts_with('/'))
            return !tracker.announces_turns() && echoes() > earlier_echoes;
        // The text has left the composer, but a person may have wiped it.
        return gate.watch().last_keystroke() < entered_at || gate.reading().state == agents::State::busy;
    };
    gate.wait_until([&] { return taken() || gate.reading().dialog; }, submit_time);
    const bool behind_dialog = gate.reading().dialog.has_value();
    attempt.hidden = behind_dialog && !tracker.announces_turns();
    gate.confirm(taken, behind_dialog && !attempt.hidden ? announcement_time : Duration(),
                 behind_dialog
                     ? "a dialog opened as Enter was pressed, and the text may still be in its composer"
                     : "Enter was pressed, but the agent was not seen to take the prompt; look at the session");
}

// `turn` is 0 for one that an earlier runtime started: whatever the agent is doing now.
void Prompts::follow_turn(Session& session, Prompt& prompt, std::uint64_t turn) {
    prompt.turn = Prompt::Turn::running;
    session.following_turn = true;
    // A dialog counts as the start of a turn, but it may be a background task's, which swallowed the Enter.
    const bool behind_dialog = session.state() == State::blocked;
    const auto began_at = Clock::now();
    save(session, prompt);
    session.changed.wait_until(
        [&] { return session.gone() || (session.link->size() && session.state() != State::starting); });

    auto watch = session.watch;
    const auto pid_of = [](const AgentWatch& each) { return each.process().value_or(ProcessInfo()).pid; };
    const auto gone = [&] {
        // A change to a rule file has the same agent watched anew, and its turns counted afresh.
        if (watch && session.watch && session.watch != watch && pid_of(*session.watch) == pid_of(*watch)) {
            watch = session.watch;
            turn = 0;
        }
        return !watch || session.gone() || session.watch != watch;
    };
    const auto began = [&] { return gone() || watch->tracker().turns_started() >= turn; };
    if (!session.changed.wait_until(began, after(turn_start_time)))
        turn = 0;
    const auto ended = [&] {
        return gone() || (turn > 0 ? watch->tracker().turns_ended() >= turn : watch->reading().at_prompt());
    };
    session.changed.wait_until(ended);
    // An agent that never got to the prompt leaves it in its composer, or puts it back there.
    const bool unsent = !gone() && composer_shows(session, prompt);
    prompt.turn = gone() || unsent || session.state() == State::error ? Prompt::Turn::failed : Prompt::Turn::finished;
    session.following_turn = false;
    if (unsent && behind_dialog)
        prompt.delivery = {Outcome::uncertain,
                           "a dialog opened as Enter was pressed, and the text is still in its composer"};
    else if (!unsent && !gone() && turn > 0 && watch->last_keystroke() < began_at)
        // The text has left the composer, and nobody has wiped it.
        prompt.delivery = {Outcome::delivered};
    prompt.delivery.outcome == Outcome::delivered ? save(session, prompt) : report_failure(session, prompt);
}

void Prompts::save(Session& session, const Prompt& prompt) {
    // On a full disk this waits, since going on would leave the database telling another story.
    while (!session.removed && attempt([&] { m_store.update(session.key(), prompt); }))
        Condition().wait(after(write_retry_time));
    if (session.removed)
        return;
    session.held_prompts = m_store.held_count(session.key());
    m_services.sessions.announce(session);
}

Prompt Prompts::refuse(Session& session, Prompt prompt, const std::string& reason) {
    prompt.delivery = Gate::turn_away(m_services.journal, session, purpose_of(prompt), reason);
    return prompt;
}

} // namespace muntin::runtime
