#pragma once

#include "ui/dashboard/page_view.hpp"
#include "ui/viewer.hpp"

namespace muntin::ui {

// The inside of one tile: a viewer of a hosted session or what the runtime captures of somebody's pane, or in front
// of either, another tab.
class SessionPane {
public:
    struct Setting {
        Rect area;
        // Rows at its bottom that something else covers.
        int covered_rows = 0;
        bool has_keys = false;
        Tab tab = Tab::screen;
        Colors colors;
    };

    // `on_history` is also called when a tab has new text.
    SessionPane(client::Context& context, const protocol::SessionInfo& session, Size size, Viewer::Handlers handlers);

    // Null for a session that is not hosted.
    Viewer* viewer() { return m_viewer ? &*m_viewer : nullptr; }
    Viewport& viewport() { return m_viewer ? m_viewer->viewport() : m_preview; }
    // Those that nothing covers.
    int rows() const { return m_rows; }
    // Null while the live screen is shown.
    Pager* pager() { return m_page ? &m_page->pager() : viewport().past(); }

    // What scrolls off a full-screen program's screen never reaches us.
    bool lacks_history() const { return !m_page && m_viewer && m_viewer->on_alternate_screen(); }

    // Tells the program of its size and focus too, as a terminal would.
    void arrange(const protocol::SessionInfo& session, const Setting& setting);
    void draw(vt::Canvas& canvas) { m_page ? m_page->pager().draw(canvas) : viewport().draw(canvas); }

    void scroll(int lines);
    void go_live();
    // Nothing ends the search.
    MatchCount search(std::optional<std::string_view> text);
    // A still copy of what is in sight, if that is not one already.
    Pager& hold_still();

private:
    void follow(const std::string& target, const Callback& on_change);
    void look_back(int lines);

    client::Context& m_context;
    Callback m_on_text;
    std::optional<PageView> m_page;
    std::optional<Viewer> m_viewer;
    bool m_has_keys = false;
    int m_rows = 0;
    Viewport m_preview;
    Task m_follower;
};

} // namespace muntin::ui
