#include "ui/dashboard/page_view.hpp"

#include "client/documents.hpp"

namespace muntin::ui {
namespace {

using namespace std::chrono_literals;

constexpr int most_turns = 500;
// Reading a large diff or transcript again and again takes at most a tenth of the runtime's time.
constexpr int pause_per_work = 10;
constexpr Duration shortest_pause = 300ms;

Page page_from(const json::array& lines) {
    Page page;
    for (const auto& each : lines) {
        const protocol::Fields line(each);
        page.push_back(
            {line.required_text("text"), line.flag("heading") ? Look{.role = Role::keys, .bold = true} : Look()});
    }
    return page;
}

} // namespace

PageView::PageView(client::Context& context, protocol::SessionInfo session, Tab tab, Callback on_change)
    : m_session(std::move(session)), m_tab(tab),
      m_reader([this, &context, on_change = std::move(on_change)] { follow(context, on_change); }) {}

void PageView::place(Rect area, const Colors& colors) {
    m_pager.place(area);
    if (m_columns == area.size.columns && m_colors == colors)
        return;
    m_columns = area.size.columns;
    m_colors = colors;
    set_lines();
}

void PageView::update(const protocol::SessionInfo& session) {
    if (m_session == session)
        return;
    m_session = session;
    note_activity();
}

void PageView::note_activity() {
    if (!std::exchange(m_stale, true))
        m_activity.notify();
}

void PageView::follow(client::Context& context, const Callback& on_change) {
    while (m_activity.wait_until([this] { return m_stale; })) {
        m_stale = false;
        const auto start = Clock::now();
        Page page;
        if (const auto failure = attempt([&] { page = read(context); }))
            add_lines(page, failure->what(), {.dim = true});
        if (page != m_page) {
            m_page = std::move(page);
            const auto before = std::ssize(m_pager.lines());
            set_lines();
            if (const auto added = std::ssize(m_pager.lines()) - before;
                added > 0 && m_tab == Tab::transcript && !m_pager.at_end())
                m_pager.count_new_lines(static_cast<int>(added));
            on_change();
        }
        Condition().wait(after(std::max(shortest_pause, pause_per_work * (Clock::now() - start))));
    }
}

Page PageView::read(client::Context& context) const {
    if (m_tab == Tab::files && !m_session.remote)
        return documents_page(client::documents_of(m_session, context.catalog()));
    // A connection of its own, so that leaving the tab cancels the work.
    auto runtime = context.separate_connection();
    if (m_tab == Tab::files)
        return page_from(runtime.call("remote-documents", {{"target", m_session.target()}}).as_array());
    if (m_tab == Tab::transcript)
        return transcript_page(
            runtime.call("transcript", {{"target", m_session.target()}, {"turns", most_turns}}).as_array());
    const auto reply = runtime.call("diff", {{"target", m_session.target()}});
    return diff_page(protocol::Fields(reply).text("text").value_or(""));
}

void PageView::set_lines() {
    const bool follows = m_tab == Tab::transcript && m_pager.at_end() && !m_pager.searching() && !m_pager.selecting();
    m_pager.replace_from(0, set_in_lines(m_page, m_columns, m_colors));
    if (follows)
        m_pager.scroll(all_lines);
}

} // namespace muntin::ui
