#include "runtime/fleet/progress.hpp"

#include "agents/screen_signs.hpp"
#include "base/wall_time.hpp"
#include "runtime/fleet/limits.hpp"

#include <algorithm>

namespace muntin::runtime {

// The pause between searches of an agent's folders, during a first turn whose conversation has not been found.
constexpr Duration search_interval = std::chrono::seconds(2);

namespace {

// Nothing can be asked of an agent after a reboot, so this is stored as it changes.
void note_mid_turn(Session& session) {
    const auto& tracker = session.watch->tracker();
    const bool under_way = tracker.turns_started() > tracker.turns_ended();
    // A new runtime has seen no turn start, and knows that none is under way only once the agent is at its prompt.
    if (under_way == session.record.mid_turn || (!under_way && !session.watch->reading().at_prompt()))
        return;
    const auto record = session.edit_record();
    record->mid_turn = under_way;
    record->turns += under_way ? 1 : 0;
    record->cut_off = false;
    if (under_way)
        record->forget_unsent();
}

} // namespace

Progress::Progress(const Gate::Services& services, Settings& settings, Queue& queue)
    : m_services(services), m_settings(settings), m_queue(queue) {
    m_services.sessions.on_evidence([this](Session& session) { observe(session); });
}

void Progress::find_conversation(Session& session) {
    if (!session.watch || !session.record.started_as_agent || session.record.wrapper.used())
        return;
    if_possible([&] {
        const auto conversation = m_services.supervisor.conversation_of(session);
        if (!conversation.id.empty() && conversation != session.record.conversation)
            session.edit_record()->conversation = conversation;
    });
}

void Progress::observe(Session& session) {
    if (!session.watch) {
        m_followed.erase(&session);
        return set_stalled(session, false);
    }
    follow_loading(session);
    note_mid_turn(session);
    auto& followed = m_followed.try_emplace(&session, [this, &session] { set_stalled(session, true); }).first->second;
    const auto ended_before = std::exchange(followed.turns_ended, session.watch->tracker().turns_ended());
    if (ended_before < followed.turns_ended)
        end_turn(session, followed);
    if (const auto serial = session.watch->tracker().dialog_serial();
        serial != followed.limit_menu && limit_menu_exit(session)) {
        followed.limit_menu = serial;
        followed.limit_turn = session.watch->tracker().turns_started();
        note_limit(session);
    }
    if (session.watch->reading().state == agents::State::busy)
        return follow_work(session, followed);
    followed.mark.reset();
    followed.stall.cancel();
    set_stalled(session, false);
}

void Progress::follow_loading(Session& session) {
    const auto& watch = *session.watch;
    const auto blank = [&](const vt::Line& row) { return watch.agent().opening.blank.matches(row.text); };
    if (session.record.awaits_conversation && watch.reading().at_prompt() &&
        std::ranges::none_of(watch.screen().rows, blank))
        session.edit_record()->awaits_conversation = false;
}

void Progress::follow_work(Session& session, Followed& followed) {
    const auto mark = agents::progress_mark(session.watch->screen());
    if (followed.mark != mark) {
        followed.mark = mark;
        followed.stall.set(after(m_settings.of(session.record).stalled_after));
        set_stalled(session, false);
    }
    // A reboot may come before the first turn ends.
    if (session.record.conversation.file.empty() && Clock::now() >= followed.next_search) {
        followed.next_search = after(search_interval);
        find_conversation(session);
    }
}

void Progress::end_turn(Session& session, const Followed& followed) {
    if (session.record.conversation.file.empty())
        find_conversation(session);
    if (followed.limit_turn == followed.turns_ended)
        return;
    // A reply may quote the words of a limit, and old ones stay on the screen, so they count only if the turn failed.
    if (session.watch->reading().state != agents::State::error)
        return m_queue.lift_limit(session);
    note_limit(session);
}

void Progress::note_limit(Session& session) {
    const auto now = wall_time() / 1000;
    const auto& process = session.watch->process();
    const auto zone =
        process ? variable(m_services.sessions.processes().environment(process->pid), "TZ") : std::nullopt;
    if (const auto limit = agents::usage_limit_on(session.watch->agent(), session.watch->screen(), now, zone)) {
        const auto until = limit->until.value_or(now + m_settings.of(session.record).limit_wait.count());
        m_services.journal.note("limited", session.record, {{"until", std::int64_t{until} * 1000}});
        m_queue.impose_limit(session, until);
    }
}

void Progress::set_stalled(Session& session, bool stalled) {
    if (*session.stalled == stalled)
        return;
    const auto edit = session.stalled.edit();
    *edit = stalled;
    if (stalled) {
        m_services.journal.note("stalled", session.record, {});
        m_services.supervisor.notify_user(session, NotificationKind::stalled, "its turn is showing no progress");
    }
}

} // namespace muntin::runtime
