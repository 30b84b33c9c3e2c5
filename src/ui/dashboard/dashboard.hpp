#pragma once

#include "client/context.hpp"

namespace muntin::ui {

struct DashboardOptions {
    // A target to start with the keyboard in.
    std::optional<std::string> focus;
    // A layout to draw with built-in panes.
    std::optional<std::string> layout;
    // Where new sessions start.
    Path folder = ".";
    // Closing all sessions interrupts running turns first.
    bool graceful = false;
};

// Returns when the user quits.
void run_dashboard(client::Context& context, const DashboardOptions& options);

} // namespace muntin::ui
