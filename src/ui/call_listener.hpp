#pragma once

#include "client/context.hpp"
#include "ui/display.hpp"

namespace muntin::ui {

// Rings the user's terminal when a session needs them. The runtime gives each call to one listener only.
class CallListener {
public:
    // `on_call` gets the session's id and a line to show, and says whether the terminal should ring: it need not for
    // a session that the user is typing in. Calls about the session with the id `except` are left to other listeners.
    using Handler = std::function<bool(const std::string& session_id, const std::string& line)>;

    CallListener(client::Context& context, Display& display, std::string except, Handler on_call);

private:
    Task m_task;
};

} // namespace muntin::ui
