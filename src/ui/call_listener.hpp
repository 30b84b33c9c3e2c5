#pragma once

#include "client/context.hpp"
#include "ui/display.hpp"

namespace muntin::ui {

// Rings the user's terminal when a session needs them. The runtime gives each call to one listener only.
class CallListener {
public:
    struct Call {
        std::string session_id;
        std::string line;
        // It is stuck or has failed, which no mark in a list explains.
        bool about_prompt = false;
    };
    // `on_call` says whether the terminal should ring: it need not for a session that the user is typing in. Calls
    // about the session with the id `except` are left to other listeners.
    using Handler = std::function<bool(const Call&)>;

    CallListener(client::Context& context, Display& display, std::string except, Handler on_call);

private:
    Task m_task;
};

} // namespace muntin::ui
