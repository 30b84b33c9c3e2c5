#include "base/format.hpp"
#include "base/overloaded.hpp"
#include "ui/dashboard/model.hpp"
#include "ui/full_view.hpp"

#include <algorithm>

// The part of Model that gives each key its meaning.
namespace muntin::ui {
namespace {

using protocol::Origin;
using protocol::SessionInfo;

constexpr vt::KeyEvent enter_key{vt::key::enter};

bool is_among(Action action, std::initializer_list<Action> actions) {
    return std::count(actions.begin(), actions.end(), action) > 0;
}

bool takes_prompts(const SessionInfo& session) {
    return session.agent && session.live();
}

} // namespace

bool Scroll::follow(std::optional<Action> action) {
    if (action == Action::next || action == Action::previous)
        first_row += action == Action::next ? 1 : -1;
    else if (action == Action::page_down || action == Action::page_up)
        first_row += action == Action::page_down ? visible_rows : -visible_rows;
    else
        return false;
    return true;
}

std::optional<Order> Model::press(vt::KeyEvent key, Deadline now) {
    message.reset();
    const Overloaded press_in_mode{[&](mode::Browsing&) { return browse(key, now); },
                                   [](mode::InPane&) { return std::optional<Order>(); },
                                   [&](mode::Answering&) { return press_in_answer_mode(key, now); },
                                   [&](mode::Confirming& question) { return press_in(question, key, now); },
                                   [&](auto& other) { return press_in(other, key); }};
    return std::visit(press_in_mode, mode);
}

void Model::paste(std::string_view text) {
    if (auto* line = editor())
        line->insert(text);
    else
        fail(formatted("nothing here takes a paste; {} opens the input line", keys.label(Action::input)));
}

LineEditor* Model::editor() {
    if (auto* answering = std::get_if<mode::Answering>(&mode); answering && answering->words)
        return &*answering->words;
    if (auto* creating = std::get_if<mode::Creating>(&mode))
        return &creating->form.fields.at(creating->form.current).editor;
    if (auto* searching = std::get_if<mode::Searching>(&mode))
        return &searching->text;
    return in<mode::Typing>() ? &input : nullptr;
}

Scroll* Model::scroll() {
    if (auto* help = std::get_if<mode::Help>(&mode); help && help->scroll)
        return &*help->scroll;
    auto* answering = std::get_if<mode::Answering>(&mode);
    return answering ? &answering->scroll : nullptr;
}

std::optional<Order> Model::browse(vt::KeyEvent key, Deadline now) {
    constexpr int list_step = 2;
    if (const auto position = position_of(key)) {
        if (*position < m_sessions.size() && group_of(m_sessions[*position]) != Group::proposals)
            select(m_sessions[*position].id);
        else
            fail(formatted("there is no session at position {}", *position + 1));
        return std::nullopt;
    }
    if (key.code == vt::key::escape)
        m_sought.clear();
    const auto action = keys.action_for(key, sought() ? Scope::search : Scope::list);
    if (!action) {
        if (keys.find(key, Scope::search))
            fail(formatted("nothing is being searched for; {} starts a search", keys.label(Action::search)));
        return std::nullopt;
    }
    switch (*action) {
    case Action::next: move_selection(1); break;
    case Action::previous: move_selection(-1); break;
    case Action::help: mode = mode::Help(); break;
    case Action::narrower: list_adjustment = std::max(list_adjustment - list_step, -14); break;
    case Action::wider: list_adjustment = std::min(list_adjustment + list_step, 40); break;
    case Action::grid: tiling ? tiling.reset() : tile({"grid"}); break;
    case Action::close_all: mode = mode::Confirming{*action}; break;
    case Action::answer: return enter_answer_mode();
    case Action::allow:
    case Action::allow_for_session:
    case Action::deny: return answer(*action, now);
    case Action::create:
    case Action::layout:
    case Action::edit:
    case Action::reload:
    case Action::suspend:
    case Action::quit: return Order{*action};
    default: return act_on_selected(*action, now);
    }
    return std::nullopt;
}

std::optional<std::string> Model::why_not(Action action) const {
    const auto* session = selected();
    if (!session)
        return formatted("there is no session yet; {} starts one", keys.label(Action::create));
    const auto& name = session->name;
    const bool opens = is_among(action, {Action::use_pane, Action::hand_off, Action::split});
    const bool looks = is_among(action, {Action::page_up, Action::page_down, Action::top, Action::bottom,
                                         Action::search, Action::next_match, Action::previous_match});
    if (session->origin == Origin::filed && !looks)
        return formatted("{} is a request and has no session; {} allows it and {} denies it", name,
                         keys.label(Action::allow), keys.label(Action::deny));
    if (session->state == protocol::State::unreachable && !looks && action != Action::next_tab)
        return formatted("{} is unreachable; muntin keeps trying, and `muntin doctor` says why", name);
    if (opens && !session->live())
        return formatted("{} has ended, so there is nothing to open", name);
    if (opens && session->queued())
        return formatted("{} is queued, so there is nothing to open yet", name);
    if (action == Action::cancel && !session->queued())
        return formatted("{} is not queued; {} stops a session", name, keys.label(Action::archive));
    if (is_among(action, {Action::archive, Action::remove}) && session->origin == Origin::found)
        return formatted("muntin did not start {}, and will not end it", name);
    if (action == Action::resume && session->live())
        return formatted("{} is still {}", name, session->queued() ? "queued" : "running");
    if (action == Action::resume && session->origin != Origin::hosted)
        return formatted("{} was not started by muntin", name);
    if (action == Action::adopt && session->origin != Origin::found)
        return formatted("{} is muntin's already; only what is under OTHER PANES can be adopted", name);
    if (action == Action::fork && !session->agent)
        return formatted("{} is no agent, so it has no conversation to fork", name);
    if (is_among(action, {Action::input, Action::compose, Action::interrupt}) && !takes_prompts(*session))
        return formatted("no agent is running in {}", name);
    if (action == Action::withdraw && session->held_prompts == 0)
        return formatted("no prompt is held for {}", name);
    if (action == Action::yolo && !session->live())
        return formatted("{} has ended", name);
    return std::nullopt;
}

std::optional<Order> Model::act_on_selected(Action action, Deadline now) {
    if (auto reason = why_not(action)) {
        fail(*std::move(reason));
        return std::nullopt;
    }
    const auto& session = *selected();
    switch (action) {
    case Action::input: mode = mode::Typing{session}; break;
    case Action::compose: mode = mode::Typing{session}; return Order{action};
    case Action::search: mode = mode::Searching(); break;
    case Action::next_tab:
        show_tab(static_cast<Tab>((static_cast<int>(tab_of(session)) + 1) % tab_names.size()));
        break;
    case Action::cancel:
        if (session.held_prompts == 0)
            return Order{action, session};
        [[fallthrough]];
    case Action::yolo:
    case Action::archive:
    case Action::remove: mode = mode::Confirming{action, session, now}; break;
    default: return Order{action, session};
    }
    return std::nullopt;
}

std::optional<Order> Model::press_in(mode::Stranded&, vt::KeyEvent key) {
    if (key == way_back || key.code == vt::key::escape)
        mode = mode::Browsing();
    return std::nullopt;
}

std::optional<Order> Model::press_in(mode::Help& help, vt::KeyEvent key) {
    if (!help.scroll || !help.scroll->follow(keys.action_for(key)))
        mode = mode::Browsing();
    return std::nullopt;
}

std::optional<Order> Model::press_in(mode::Confirming& question, vt::KeyEvent key, Deadline now) {
    const bool agrees = key == vt::KeyEvent{'y'} || key == vt::KeyEvent{'Y'};
    // The same key asks for yolo and agrees to it, and one that bounces must not approve anything.
    const bool loosens = question.action == Action::yolo && !question.session->yolo;
    if (agrees && loosens && now < std::exchange(question.asked, now) + time_to_be_seen)
        return std::nullopt;
    const Order order{question.action, question.session};
    mode = mode::Browsing();
    return agrees ? std::optional(order) : std::nullopt;
}

std::optional<Order> Model::press_in(mode::Picking& picking, vt::KeyEvent key) {
    std::optional<Order> order;
    if (auto choice = picking.picker.press(key, keys))
        order = {.action = picking.action, .choice = *std::move(choice)};
    if (order || cancels(key))
        mode = mode::Browsing();
    return order;
}

std::optional<Order> Model::press_in(mode::Creating& creating, vt::KeyEvent key) {
    if (cancels(key))
        mode = mode::Browsing();
    else if (creating.form.press(key))
        return Order{.action = Action::create, .choice = creating.form.profile};
    return std::nullopt;
}

std::optional<Order> Model::press_in(mode::Searching& searching, vt::KeyEvent key) {
    if (key == enter_key || cancels(key)) {
        m_sought = key == enter_key ? searching.text.text() : "";
        mode = mode::Browsing();
    } else {
        searching.text.press(key);
    }
    return std::nullopt;
}

std::optional<Order> Model::press_in(mode::Typing& typing, vt::KeyEvent key) {
    if (cancels(key)) {
        if (!input.text().empty())
            input.take();
        mode = mode::Browsing();
    } else if (key.code == vt::key::tab) {
        if (std::none_of(m_sessions.begin(), m_sessions.end(), takes_prompts))
            return std::nullopt;
        do
            move_selection(key.modifiers == vt::modifier::shift ? -1 : 1);
        while (!takes_prompts(*selected()));
        typing.session = *selected();
    } else if (key == enter_key) {
        if (!trimmed(input.text()).empty())
            return Order{.action = Action::input, .session = typing.session, .choice = input.take()};
    } else if (!input.press(key) && keys.action_for(key) == Action::compose) {
        return Order{Action::compose};
    }
    return std::nullopt;
}

} // namespace muntin::ui
