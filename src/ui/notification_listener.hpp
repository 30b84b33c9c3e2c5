#pragma once

#include "client/context.hpp"
#include "ui/display.hpp"

namespace muntin::ui {

// Rings the user's terminal when a session needs them. The runtime gives each notification to one listener only.
class NotificationListener {
public:
    struct Notification {
        std::string session_id;
        std::string line;
        // It is stuck or has failed, which no mark in a list explains.
        bool about_prompt = false;
    };
    // `on_notification` says whether the terminal should ring: it need not for a session that the user is typing in.
    // Those about the session with the id `except` are left to other listeners.
    using Handler = std::function<bool(const Notification&)>;

    NotificationListener(client::Context& context, Display& display, std::string except, Handler on_notification);

private:
    Task m_task;
};

} // namespace muntin::ui
