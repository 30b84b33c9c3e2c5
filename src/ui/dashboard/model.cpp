#include "ui/dashboard/model.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace muntin::ui {

using protocol::Origin;
using protocol::SessionInfo;

Group group_of(const SessionInfo& session) {
    if (session.origin == Origin::found)
        return Group::other_panes;
    return session.live() ? Group::live : Group::persisted;
}

void Model::set_sessions(std::vector<SessionInfo> sessions) {
    const auto* before = selected();
    const std::size_t place = before ? before - m_sessions.data() : 0;
    const auto name = before ? before->name : "";
    m_sessions = std::move(sessions);
    std::stable_sort(m_sessions.begin(), m_sessions.end(),
                     [](const auto& one, const auto& other) { return group_of(one) < group_of(other); });
    // Keys that were meant for one program must never reach another.
    if (in<mode::InPane>() && (!selected() || !selected()->live()))
        mode = mode::Browsing();
    follow_proposal();
    if (selected() || m_sessions.empty())
        return;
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
    if (in<mode::InPane>())
        mode = mode::Browsing();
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

std::optional<Order> Model::press(vt::KeyEvent key, Deadline now) {
    message.reset();
    if (in<mode::Typing>())
        return press_in_input_line(key);

    std::optional<Order> order;
    if (in<mode::Browsing>() || in<mode::Answering>()) {
        order = in<mode::Browsing>() ? browse(key, now) : press_in_answer_mode(key, now);
        if (auto* answering = std::get_if<mode::Answering>(&mode); answering && order)
            answering->sent = true;
        return order;
    }
    if (auto* picking = std::get_if<mode::Picking>(&mode)) {
        const bool cancels = key.code == vt::key::escape || key.modifiers == vt::modifier::control;
        if (auto choice = picking->picker.press(key))
            order = {.action = picking->action, .choice = *std::move(choice)};
        else if (!cancels)
            return std::nullopt;
    } else if (const auto* question = std::get_if<mode::Confirming>(&mode)) {
        if (key == vt::KeyEvent{'y'} || key == vt::KeyEvent{'Y'})
            order = {question->action, question->session};
    }
    mode = mode::Browsing();
    return order;
}

std::optional<Order> Model::browse(vt::KeyEvent key, Deadline now) {
    if (const std::size_t position = key.code - '1'; key.modifiers == 0 && position < 9) {
        if (position < m_sessions.size())
            select(m_sessions[position].id);
        return std::nullopt;
    }
    const auto action = action_for(key);
    if (!action)
        return std::nullopt;
    constexpr int list_step = 2;
    switch (*action) {
    case Action::next: move_selection(1); break;
    case Action::previous: move_selection(-1); break;
    case Action::help: mode = mode::Help(); break;
    case Action::narrower: list_adjustment = std::max(list_adjustment - list_step, -14); break;
    case Action::wider: list_adjustment = std::min(list_adjustment + list_step, 40); break;
    case Action::grid: tiling ? tiling.reset() : tile({"grid"}); break;
    case Action::answer: return enter_answer_mode();
    case Action::allow:
    case Action::allow_for_session:
    case Action::deny: return answer(*action, now);
    case Action::create:
    case Action::layout:
    case Action::suspend:
    case Action::quit: return Order{*action};
    default: return act_on_selected(*action);
    }
    return std::nullopt;
}

std::optional<Order> Model::act_on_selected(Action action) {
    const auto* session = selected();
    const bool opens = action == Action::use_pane || action == Action::hand_off || action == Action::split;
    const bool ends = action == Action::archive || action == Action::remove;
    const bool prompts = action == Action::input || action == Action::interrupt;
    if (!session)
        fail(formatted("there is no session yet; {} starts one", first_key(Action::create)));
    else if (opens && !session->live())
        fail(formatted("{} has ended, so there is nothing to open", session->name));
    else if (ends && session->origin == Origin::found)
        fail(formatted("muntin did not start {}, and will not end it", session->name));
    else if (action == Action::resume && (session->live() || session->origin != Origin::hosted))
        fail(formatted("{} {}", session->name, session->live() ? "is still running" : "was not started by muntin"));
    else if (prompts && (!session->agent || !session->live()))
        fail(formatted("no agent is running in {}", session->name));
    else if (action == Action::input)
        mode = mode::Typing{*session};
    else if (ends)
        mode = mode::Confirming{action, *session};
    else
        return Order{action, *session};
    return std::nullopt;
}

void Model::move_selection(int step) {
    if (const auto* session = selected()) {
        const auto count = std::ssize(m_sessions);
        select(m_sessions[(session - m_sessions.data() + step + count) % count].id);
    }
}

} // namespace muntin::ui
