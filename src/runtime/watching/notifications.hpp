#pragma once

#include "runtime/alerts/attention.hpp"
#include "runtime/alerts/wording.hpp"
#include "runtime/sessions/session.hpp"
#include "runtime/settings/settings.hpp"

#include <deque>

namespace muntin::runtime {

// Gets the user's attention for a session, unless they are looking at it. An alert is at most one popup, one bell and
// one line of text, each sent by the best way that there is. The config's command hears of every event.
class Notifications {
public:
    Notifications(Settings& settings, const UserPlaces& places) : m_settings(settings), m_places(places) {}

    // `record` says whose config applies, and `text` is a line for a person. `shown_on` is a terminal that shows
    // the end of a landing by itself. This does not wait.
    void send(const SessionRecord& record, const protocol::SessionInfo& session, NotificationKind kind,
              const std::string& text, const std::string& shown_on = "");

    // Both wait, as their operations describe.
    op::Notification take(const op::NextNotification& terminal);
    void hold_focus(const op::HaveFocus& claim);

private:
    struct Alert {
        protocol::SessionInfo session;
        config::Notify ways;
        DesktopNotification words;
        // Its `bell` and `terminal` say what is still to be done.
        op::Notification message;
        std::string shown_on;
        bool on_desktop = false;
        // It waits for this terminal, or for any if that is empty, until it is stale.
        std::string tty;
        Deadline stale;
    };

    void deliver_all();
    void deliver(Alert alert);
    bool show_on_desktop(const Alert& alert, const std::vector<Audience>& audience) const;

    Settings& m_settings;
    const UserPlaces& m_places;
    std::list<op::HaveFocus> m_claims;
    std::deque<Alert> m_alerts;
    Condition m_sent;
    std::deque<Alert> m_for_terminals;
    Condition m_arrived;
    TaskGroup m_commands;
    Task m_deliverer{[this] { deliver_all(); }};
};

} // namespace muntin::runtime
