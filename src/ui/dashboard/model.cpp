#include "ui/dashboard/model.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace muntin::ui {

using protocol::Origin;
using protocol::SessionInfo;

Group group_of(const SessionInfo& session) {
    if (session.origin == Origin::found)
        return Group::other_panes;
    if (session.origin == Origin::filed)
        return Group::proposals;
    if (session.queued())
        return Group::queued;
    return session.live() ? Group::live : Group::persisted;
}

void Model::set_sessions(std::vector<SessionInfo> sessions) {
    const auto* before = selected();
    const std::size_t place = before ? before - m_sessions.data() : 0;
    const auto name = before ? before->name : "";
    m_sessions = std::move(sessions);
    std::stable_sort(m_sessions.begin(), m_sessions.end(), [](const auto& one, const auto& other) {
        return std::pair(group_of(one), one.ticket) < std::pair(group_of(other), other.ticket);
    });
    std::erase_if(m_tabs, [this](const auto& entry) { return !find(entry.first); });
    // Keys that were meant for one program must never reach another.
    if (in<mode::InPane>() && (!selected() || !selected()->live()))
        lock(name + " has gone");
    follow_proposal();
    if (selected() || m_sessions.empty())
        return;
    m_search_text.clear();
    // A session that is resumed keeps its name, but not its id.
    const auto same =
        std::find_if(m_sessions.begin(), m_sessions.end(), [&](const auto& each) { return each.name == name; });
    m_selected = same != m_sessions.end() ? same->id : m_sessions[std::min(place, m_sessions.size() - 1)].id;
}

const SessionInfo* Model::find(std::string_view id) const {
    const auto found =
        std::find_if(m_sessions.begin(), m_sessions.end(), [&](const auto& each) { return each.id == id; });
    return found == m_sessions.end() ? nullptr : &*found;
}

void Model::select(const std::string& id) {
    if (id == m_selected || !find(id))
        return;
    m_selected = id;
    m_search_text.clear();
    if (in<mode::InPane>())
        lock("another session was selected");
    follow_proposal();
}

void Model::welcome(const SessionInfo& session) {
    // The runtime's own news of it comes on another connection, and may be later.
    if (!find(session.id)) {
        auto sessions = m_sessions;
        sessions.push_back(session);
        set_sessions(std::move(sessions));
    }
    if (in<mode::Browsing>())
        select(session.id);
}

bool Model::give_back(const SessionInfo& session, const std::string& text) {
    const auto* typing = std::get_if<mode::Typing>(&mode);
    const bool fits = typing && typing->session.id == session.id && input.text().empty();
    fits ? input.set(text) : input.remember(text);
    return fits;
}

bool Model::would_queue() const {
    const auto holds_slot = [](const SessionInfo& session) { return session.holds_slot(); };
    return max_live && std::count_if(m_sessions.begin(), m_sessions.end(), holds_slot) >= *max_live;
}

Tab Model::tab_of(const SessionInfo& session) const {
    if (in<mode::InPane>() && session.id == m_selected)
        return Tab::screen;
    if (const auto chosen = m_tabs.find(session.id); chosen != m_tabs.end())
        return chosen->second;
    return session.transport == "sdk" && !session.fell_back ? Tab::transcript : Tab::screen;
}

void Model::show_tab(Tab tab) {
    m_tabs[m_selected] = tab;
    m_search_text.clear();
}

std::optional<std::string_view> Model::search_text() const {
    if (const auto* searching = std::get_if<mode::Searching>(&mode))
        return searching->text.text();
    // A search holds the pane still, and whoever types in it or answers it must see it live.
    return m_search_text.empty() || !in<mode::Browsing>() ? std::nullopt
                                                          : std::optional<std::string_view>(m_search_text);
}

void Model::tile(config::SavedLayout layout) {
    tiling = std::move(layout);
    const auto tiled = [this](const SessionInfo& session) {
        const auto& leaves = tiling->leaves;
        return leaves.empty() ? group_of(session) == Group::live
                              : std::any_of(leaves.begin(), leaves.end(),
                                            [&](const auto& leaf) { return leaf.session == session.name; });
    };
    const auto first = std::find_if(m_sessions.begin(), m_sessions.end(), tiled);
    if (first != m_sessions.end() && !tiled(*selected()))
        select(first->id);
}

void Model::start_creating(const std::string& profile, std::string folder) {
    CreateForm form{.profile = profile};
    auto& name = form.fields[0].placeholder = profile;
    const auto taken = [&](const SessionInfo& session) { return session.name == name; };
    for (int number = 2; std::any_of(m_sessions.begin(), m_sessions.end(), taken); ++number)
        name = formatted("{}-{}", profile, number);
    form.fields[1].placeholder = std::move(folder);
    mode = mode::Creating{std::move(form)};
}

void Model::finish_creating() {
    if (std::get<mode::Creating>(mode).form.typed_ahead)
        lock("the form has closed");
    mode = mode::Browsing();
}

void Model::move_selection(int step) {
    m_moved = true;
    if (const auto* session = selected()) {
        const auto count = std::ssize(m_sessions);
        select(m_sessions[(session - m_sessions.data() + step + count) % count].id);
    }
}

} // namespace muntin::ui
