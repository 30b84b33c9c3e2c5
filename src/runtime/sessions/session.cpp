#include "runtime/sessions/session.hpp"

#include "base/format.hpp"
#include "base/paths.hpp"
#include "base/wall_time.hpp"
#include "git/workspace.hpp"
#include "protocol/readings.hpp"
#include "runtime/sessions/sessions.hpp"

namespace muntin::runtime {

using protocol::State;

void Session::save() {
    announce();
    m_sessions.save(*this);
}

// The time is saved with the next change to the record, which each end of a turn and each exit is.
void Session::note_state() {
    const auto now = state();
    // A new runtime finds every session starting, and then in the state that it had all along.
    const bool settled = now != State::starting;
    if (now == m_announced.state || now == m_record.settled_state || (!settled && m_record.state_since))
        return;
    // A program that is no agent may never change its record again, so it has been running since its start was saved.
    if (now != State::running || m_record.settled_state || !m_record.state_since)
        m_record.state_since = wall_time() / 1000;
    if (settled)
        m_record.settled_state = now;
}

void Session::announce() {
    note_state();
    changed.notify();
    // A spinner is evidence several times a second, and must not have every client's list made again.
    if (auto now = info(); now != m_announced) {
        if (!life().removed())
            m_sessions.m_on_change(m_announced, now);
        m_announced = std::move(now);
        m_sessions.changed().notify();
    }
}

int Session::held_prompts() const {
    return m_sessions.m_store.held_prompts(id());
}

State Session::state() const {
    if (life().ended())
        return State::exited;
    if (life().facts().ticket)
        return State::queued;
    if (record.setting_up || (hosted() && !link->pid()) || (watch && watch->screen().rows.empty()))
        return State::starting;
    const auto state = watch ? protocol::state_of(watch->reading()) : State::running;
    if (record.awaits_conversation && (state == State::ready || state == State::unknown))
        return State::starting;
    return *stalled && state == State::busy ? State::stalled : state;
}

bool Session::has_conversation() const {
    // An agent names its conversation at once, but stores none until it has been sent a prompt.
    std::error_code ignored;
    return hosted() && record.started_as_agent && !record.conversation.id.empty() &&
           std::filesystem::exists(record.conversation.file, ignored);
}

Path Session::folder() const {
    return (watch && watch->process() ? m_sessions.processes().folder(watch->process()->pid) : std::nullopt)
        .value_or(record.cwd);
}

Path Session::workspace() const {
    auto now = git::checkout_of(folder());
    auto first = watch && watch->first_folder() ? git::checkout_of(*watch->first_folder()) : now;
    // An agent may make itself a worktree inside its checkout, and move into that.
    const bool nested = is_within(now, first);
    return nested && git::workspace_of(now) == git::workspace_of(first) ? now : first;
}

protocol::SessionInfo Session::info() const {
    const auto facts = life().facts();
    protocol::SessionInfo info{.name = record.name,
                               .session_id = id(),
                               .id = record.id,
                               .origin = origin,
                               .state = state(),
                               .agent = record.agent,
                               .profile = record.profile,
                               .command = record.command,
                               .cwd = record.cwd,
                               .worktree = record.worktree,
                               .container = record.wrapper.container,
                               .limited = m_sessions.limited(record),
                               .yolo = !gone() && m_sessions.m_under_yolo(*this),
                               .ticket = facts.ticket,
                               .exit_code = facts.exit_code,
                               .stopped = facts.stopped,
                               .interrupted = facts.interrupted,
                               .cut_off = (facts.interrupted && record.mid_turn) || record.cut_off,
                               .failure = facts.failure,
                               .archived = facts.archived,
                               .unread = record.unread,
                               .model = record.usage.model,
                               .cost_usd = record.usage.cost_usd,
                               .context_percent = record.usage.context_percent,
                               .held_prompts = held_prompts()};
    info.transport = record.bridged ? protocol::Transport::sdk : protocol::Transport::tui;
    info.last_denial = rulings->last_denial;
    if (info.last_denial)
        info.last_denial->in_latest_turn = watch && watch->tracker().turns_started() <= rulings->last_denial_turn;
    m_checkout.fill_in(info);
    if (record.checked_tree.empty() || work->tree.empty() || record.checked_tree == work->tree)
        info.check = record.check;
    info.title = record.title;
    info.activity = *activity;
    info.state_since = record.state_since;
    info.turns = record.turns;
    info.fell_back = record.fell_back;
    info.changes = work->changes;
    info.conflicts = work->conflicts && !facts.archived;
    info.pull_request = record.pull_request;
    if (info.cost_usd)
        *info.cost_usd += record.earlier_cost_usd;
    for (const auto& [window, used_percent, resets_at] : record.usage.quota) {
        if (!resets_at || *resets_at > wall_time() / 1000)
            info.quota.push_back({window, used_percent, resets_at});
    }
    if (!record.conversation.id.empty())
        info.conversation_id = record.conversation.id;
    if (life().ended()) {
        info.resumable = has_conversation() || record.forked_from;
        return info;
    }
    info.unsent = record.why_unsent;
    info.pid = link->pid();
    info.size = link->size();
    info.dialog = proposal();
    info.ttys = link->viewer_ttys();
    if (const auto& shown_in = placement->shown_in) {
        info.pane = protocol::PaneMark{shown_in->server.kind, shown_in->pane.text};
        info.focused = placement->focused;
    }
    return info;
}

TurnClaim::TurnClaim(SessionRef session, TurnOwner owner) : m_session(std::move(session)) {
    if (m_session->turn_owner())
        throw Error(ExitCode::refused,
                    formatted("another `prompt` or `keep-going` is at work on '{}'", m_session->record.name));
    *m_session->turn_claim.edit() = std::move(owner);
}

void TurnClaim::note_trust(Session& session, const Path& folder) {
    if (session.turn_owner())
        session.turn_claim.edit()->value().trusted = folder;
}

} // namespace muntin::runtime
