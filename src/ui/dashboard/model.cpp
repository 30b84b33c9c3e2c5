#include "ui/dashboard/model.hpp"

#include "protocol/status_line.hpp"

#include <algorithm>

namespace muntin::ui {

using protocol::SessionInfo;

void Model::set_sessions(std::vector<SessionInfo> sessions) {
    const auto* before = selected();
    const std::size_t place = before ? before - m_sessions.data() : 0;
    const auto name = before ? before->name : "";
    // A sidebar may get no key for hours, and must not go on saying that a prompt is stuck.
    const auto has_moved_on = [this](const SessionInfo& session) {
        return protocol::who_is(session) == message->about_prompt_of && session.state == protocol::State::busy &&
               session.held_prompts == 0;
    };
    if (message && std::ranges::any_of(sessions, has_moved_on) && std::ranges::none_of(m_sessions, has_moved_on))
        message.reset();
    m_sessions = std::move(sessions);
    m_order.sort(m_sessions, numbers);
    std::erase_if(m_tabs, [this](const auto& entry) { return !find(entry.first); });
    std::erase_if(m_marks, [this](const auto& target) {
        return std::ranges::count(m_sessions, target, &SessionInfo::target) == 0;
    });
    look_for_dialog();
    tell_mode();
    if (selected() || m_sessions.empty())
        return;
    kept_search.clear();
    // A session that is resumed keeps its name, but not its id.
    const auto same = std::ranges::find(m_sessions, name, &SessionInfo::name);
    m_selected = same != m_sessions.end() ? same->id : m_sessions[std::min(place, m_sessions.size() - 1)].id;
}

const SessionInfo* Model::find(std::string_view id) const {
    const auto found = std::ranges::find(m_sessions, id, &SessionInfo::id);
    return found == m_sessions.end() ? nullptr : &*found;
}

void Model::select(const std::string& id) {
    if (id == m_selected || !find(id))
        return;
    m_selected = id;
    kept_search.clear();
    tell_mode();
}

std::vector<const SessionInfo*> Model::marked() const {
    std::vector<const SessionInfo*> found;
    for (const auto& session : m_sessions) {
        if (is_marked(session))
            found.push_back(&session);
    }
    return found;
}

void Model::toggle_mark() {
    if (m_marks.erase(selected()->target()) == 0)
        m_marks.insert(selected()->target());
}

void Model::add_started(const SessionInfo& session) {
    // The runtime's own news of it comes on another connection, and may be later.
    if (!find(session.id)) {
        auto sessions = m_sessions;
        sessions.push_back(session);
        set_sessions(std::move(sessions));
    }
    if (at_list())
        select(session.id);
}

std::vector<const SessionInfo*> Model::proposers() const {
    std::vector<const SessionInfo*> found;
    for (const auto& session : m_sessions) {
        if (session.dialog)
            found.push_back(&session);
    }
    std::ranges::stable_sort(found, {}, [](const auto* session) { return session->dialog->since; });
    return found;
}

bool Model::would_queue() const {
    return max_live && std::ranges::count_if(m_sessions, &SessionInfo::holds_slot) >= *max_live;
}

const Tab& Model::tab_of(const SessionInfo& session) const {
    if (session.id == m_selected && in_pane())
        return tab_named(tab::screen);
    if (const auto chosen = m_tabs.find(session.id); chosen != m_tabs.end())
        return *chosen->second;
    return tab_named(session.transport == protocol::Transport::sdk && !session.fell_back ? tab::transcript
                                                                                         : tab::screen);
}

void Model::show_tab(const Tab& tab) {
    m_tabs[m_selected] = &tab;
    kept_search.clear();
}

void Model::tile(config::SavedLayout layout) {
    tiling = std::move(layout);
    const auto tiled = [this](const SessionInfo& session) {
        const auto& leaves = tiling->leaves;
        return leaves.empty() ? group_of(session) == protocol::Group::live
                              : std::ranges::count(leaves, session.name, &config::LayoutLeaf::session) > 0;
    };
    const auto first = std::find_if(m_sessions.begin(), m_sessions.end(), tiled);
    if (first != m_sessions.end() && !tiled(*selected()))
        select(first->id);
}

void Model::move_selection(int step) {
    shown.note_move();
    if (const auto* session = selected()) {
        const auto count = std::ssize(m_sessions);
        select(m_sessions[(session - m_sessions.data() + step + count) % count].id);
    }
}

} // namespace muntin::ui
