#pragma once

#include "client/context.hpp"
#include "protocol/session_info.hpp"
#include "ui/viewer.hpp"

namespace muntin::ui {

// The inside of one tile: a viewer of a hosted session, or what the runtime captures of somebody's pane.
class SessionPane {
public:
    SessionPane(client::Context& context, const protocol::SessionInfo& session, Size size, Viewer::Handlers handlers);

    // Null for a session that is not hosted.
    Viewer* viewer() { return m_viewer ? &*m_viewer : nullptr; }
    Viewport& viewport() { return m_viewer ? m_viewer->viewport() : m_preview; }

    // Tells the program too, as a terminal would.
    void place(Rect area, bool has_keys);

private:
    void follow(client::Context& context, const std::string& target, const Callback& on_change);

    std::optional<Viewer> m_viewer;
    bool m_has_keys = false;
    Viewport m_preview;
    Task m_follower;
};

} // namespace muntin::ui
