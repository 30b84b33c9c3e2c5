#pragma once

#include "client/context.hpp"
#include "ui/dashboard/pages.hpp"
#include "ui/dashboard/tab.hpp"
#include "ui/pager.hpp"

namespace muntin::ui {

// A tab other than the screen. It is read again only after the session has done something.
class PageView {
public:
    PageView(client::Context& context, protocol::SessionInfo session, Tab tab, Callback on_change);

    Tab tab() const { return m_tab; }
    Pager& pager() { return m_pager; }

    void place(Rect area, const Colors& colors);
    void update(const protocol::SessionInfo& session);
    void note_activity();

private:
    void follow(client::Context& context, const Callback& on_change);
    Page read(client::Context& context) const;
    void set_lines();

    protocol::SessionInfo m_session;
    Tab m_tab;
    Page m_page;
    int m_columns = 0;
    Colors m_colors;
    Pager m_pager;
    bool m_stale = true;
    Condition m_activity;
    Task m_reader;
};

} // namespace muntin::ui
