#include "runtime/fleet/queue.hpp"

#include <algorithm>
#include <ctime>

namespace muntin::runtime {
namespace {

// One that was started by its command shares the limit of the profile that is named after its agent.
std::string profile_of(const SessionRecord& record) {
    return record.profile.value_or(record.agent.value_or(""));
}

// A limit that an agent met in somebody's shell says nothing about the next shell.
bool can_be_limited(const SessionRecord& record) {
    return record.started_as_agent;
}

} // namespace

Queue::Queue(Sessions& sessions, Settings& settings)
    : m_sessions(sessions), m_settings(settings), m_limit_ends([this] { advance(); }), m_mover([this] {
          do
              advance();
          while (m_sessions.changed().wait());
      }) {}

std::optional<std::int64_t> Queue::ticket_for(const SessionRecord& record) {
    // Whoever was waiting gets a free slot first.
    advance();
    if (can_start(record))
        return std::nullopt;
    std::int64_t last = 0;
    for (const auto& session : m_sessions.all())
        last = std::max(last, session->record.ticket.value_or(0));
    return last + 1;
}

void Queue::advance() {
    follow_limits();
    std::map<std::int64_t, Session*> waiting;
    for (const auto& session : m_sessions.all()) {
        if (session->queued() && !session->record.stop_asked)
            waiting.emplace(session->record.ticket.value_or(0), session.get());
    }
    for (const auto& [ticket, session] : waiting) {
        if (can_start(session->record))
            m_sessions.admit(*session);
    }
}

void Queue::impose_limit(Session& session, std::int64_t until) {
    if (!can_be_limited(session.record))
        return;
    session.record.limited_until = until;
    m_sessions.update(session);
    advance();
}

void Queue::lift_limit(const Session& session) {
    if (!limited(session.record))
        return;
    for (const auto& each : m_sessions.all()) {
        if (profile_of(each->record) == profile_of(session.record) &&
            std::exchange(each->record.limited_until, std::nullopt))
            m_sessions.update(*each);
    }
    advance();
}

bool Queue::can_start(const SessionRecord& record) {
    const auto holds_slot = [](const SessionRef& each) {
        return each->origin == protocol::Origin::hosted && !each->record.ended && !each->queued();
    };
    const auto cap = m_settings.of(record).max_live;
    return m_settings.known(record) && !limited(record) &&
           (!cap || std::ranges::count_if(m_sessions.all(), holds_slot) < *cap);
}

bool Queue::limited(const SessionRecord& record) const {
    return !m_limits.empty() && can_be_limited(record) && m_limits.contains(profile_of(record));
}

void Queue::follow_limits() {
    const std::int64_t now = std::time(nullptr);
    m_limits.clear();
    m_limit_ends.cancel();
    for (const auto& session : m_sessions.all()) {
        if (const auto until = session->record.limited_until.value_or(0); until > now) {
            m_limits.insert(profile_of(session->record));
            m_limit_ends.set_no_later_than(after(std::chrono::seconds(until - now)));
        }
    }
    for (const auto& session : m_sessions.all()) {
        const bool is_limited = limited(session->record);
        if (std::exchange(session->limited, is_limited) != is_limited)
            m_sessions.announce(*session);
    }
}

} // namespace muntin::runtime
