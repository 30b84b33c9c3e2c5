#pragma once

#include "protocol/operations/proposals.hpp"
#include "runtime/sessions/session.hpp"
#include "runtime/settings/settings.hpp"

#include <deque>

namespace muntin::runtime {

// Gets the user's attention for a session, once: by the config's command, and through one of their terminals.
class Notifications {
public:
    explicit Notifications(Settings& settings) : m_settings(settings) {}

    // `record` says whose config applies.
    // `event` is "proposal", "turn_ended", "stalled", "prompt_stuck" or "prompt_failed"; `text` is a line for a person.
    void send(const SessionRecord& record, const protocol::SessionInfo& session, std::string_view event,
              const std::string& text);

    // Waits for a notification about any session but the one with this id, which no other terminal will then get.
    op::Notification take(const std::string& except);

private:
    struct Notification {
        op::Notification message;
        Deadline stale;
    };

    Settings& m_settings;
    std::deque<Notification> m_notifications;
    Condition m_arrived;
    TaskGroup m_commands;
};

} // namespace muntin::runtime
