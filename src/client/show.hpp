#pragma once

#include "client/context.hpp"
#include "protocol/session_info.hpp"

namespace muntin::client {

struct Located {
    protocol::SessionInfo session;
    // The pane that it is in, or that shows it.
    std::optional<adapters::PaneAddress> pane;
};

// With `here`, the runtime also looks for the session among that server's panes.
Located locate(Context& context, const json::value& target, const std::optional<adapters::PaneAddress>& here = {});
// Waits a moment for the viewer that has just been started in `pane` to reach its session.
Located await_pane(Context& context, const std::string& name, const adapters::PaneAddress& pane);

// Our own pane, or an error that says why there is none.
adapters::PaneAddress required_pane(Context& context);

// What a pane runs to show a hosted session.
std::vector<std::string> viewer_command(const Context& context, const std::string& name);

void focus(Context& context, const adapters::PaneAddress& pane);

struct Shown {
    protocol::SessionInfo session;
    // Otherwise the pane was there already, and now has the focus.
    bool opened = false;
};

// Focuses the pane that shows the session, or else opens one beside ours. `request` says only where and how large.
Shown show_in_pane(Context& context, const json::value& target, adapters::PaneRequest request);

} // namespace muntin::client
