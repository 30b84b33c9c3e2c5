#pragma once

#include "client/context.hpp"
#include "protocol/operations/proposals.hpp"
#include "ui/display.hpp"

namespace muntin::ui {

using op::Notification;

// While the task lives, it rings the terminal when a session needs the user, if `should_ring` agrees. The runtime gives
// each notification to one listener only, and leaves those about the session with the id `except` to others.
Task listen_for_notifications(client::Context& context, Display& display, std::string except,
                              std::function<bool(const Notification&)> should_ring);

} // namespace muntin::ui
