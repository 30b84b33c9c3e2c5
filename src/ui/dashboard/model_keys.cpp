#include "base/format.hpp"
#include "ui/dashboard/model.hpp"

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

KeyMeaning Model::meaning_of(vt::KeyEvent key, Deadline now) {
    return std::visit([this, key, now](auto& current) { return this->meaning_in(current, key, now); }, mode);
}

KeyMeaning Model::leaving(KeyEffect effect) {
    return {effect, [this] { mode = mode::Browsing(); }};
}

LineEditor* Model::editor() {
    if (auto* answering = std::get_if<mode::Answering>(&mode); answering && answering->words)
        return &*answering->words;
    if (auto* creating = std::get_if<mode::Creating>(&mode); creating && !creating->form.starting)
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

KeyMeaning Model::meaning_in(mode::Browsing&, vt::KeyEvent key, Deadline now) {
    constexpr int list_step = 2;
    if (const auto position = position_of(key)) {
        if (*position >= m_sessions.size() || group_of(m_sessions[*position]) == Group::proposals)
            return refusal(formatted("there is no session at position {}", *position + 1));
        return {KeyEffect::move,
                [this, position] { move_selection(static_cast<int>(&m_sessions[*position] - selected())); }};
    }
    if (key.code == vt::key::escape)
        return {KeyEffect::view, [this] { m_search_text.clear(); }};
    const auto action = keys.action_for(key, search_text() ? Scope::search : Scope::list);
    if (!action && keys.find(key, Scope::search))
        return refusal(formatted("nothing is being searched for; {} starts a search", keys.label(Action::search)));
    if (!action)
        return {KeyEffect::none, [] {}};
    const auto effect = keys.binding(*action).effect;
    switch (*action) {
    case Action::next: return {effect, [this] { move_selection(1); }};
    case Action::previous: return {effect, [this] { move_selection(-1); }};
    case Action::help: return {effect, [this] { mode = mode::Help(); }};
    case Action::narrower: return {effect, [this] { list_adjustment = std::max(list_adjustment - list_step, -14); }};
    case Action::wider: return {effect, [this] { list_adjustment = std::min(list_adjustment + list_step, 40); }};
    case Action::grid: return {effect, [this] { tiling ? tiling.reset() : tile({"grid"}); }};
    case Action::close_all: return {effect, [this] { mode = mode::Confirming{Action::close_all}; }};
    case Action::answer: return enter_answer_mode();
    case Action::allow:
    case Action::allow_for_session:
    case Action::deny: return answer(*action, now);
    case Action::create:
    case Action::layout:
    case Action::edit:
    case Action::reload:
    case Action::suspend:
    case Action::quit: return {effect, [action] { return Order{*action}; }};
    default: break;
    }
    if (auto reason = why_not(*action))
        return refusal(*std::move(reason));
    return {effect, [this, action = *action, id = m_selected]() -> std::optional<Order> {
                // The session may have changed while the key waited.
                const auto reason = id == m_selected && selected() ? why_not(action) : "the session has gone";
                if (!reason)
                    return act_on(action, *selected());
                fail(*reason);
                return std::nullopt;
            }};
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

std::optional<Order> Model::act_on(Action action, const SessionInfo& session) {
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
    case Action::remove: mode = mode::Confirming{action, session}; break;
    default: return Order{action, session};
    }
    return std::nullopt;
}

KeyMeaning Model::meaning_in(mode::InPane&, vt::KeyEvent, Deadline) {
    return {KeyEffect::text, [] {}};
}

KeyMeaning Model::meaning_in(mode::Help& help, vt::KeyEvent key, Deadline) {
    if (auto scroll = help.scroll; scroll && scroll->follow(keys.action_for(key)))
        return {KeyEffect::view, [&help, scroll] { help.scroll = scroll; }};
    return leaving(KeyEffect::view);
}

KeyMeaning Model::meaning_in(mode::Confirming& question, vt::KeyEvent key, Deadline) {
    if (key != vt::KeyEvent{'y'} && key != vt::KeyEvent{'Y'})
        return leaving(KeyEffect::view);
    return {KeyEffect::act, [this, order = Order{question.action, question.session}] {
                mode = mode::Browsing();
                return order;
            }};
}

KeyMeaning Model::meaning_in(mode::Picking& picking, vt::KeyEvent key, Deadline) {
    if (cancels(key))
        return leaving(KeyEffect::view);
    auto picker = picking.picker;
    if (auto choice = picker.press(key, keys)) {
        // A profile leads on to a form, and any other choice to an editor or to other panes.
        return {picking.action == Action::create ? KeyEffect::text : KeyEffect::choose,
                [this, order = Order{.action = picking.action, .choice = *std::move(choice)}] {
                    mode = mode::Browsing();
                    return order;
                }};
    }
    // A key that leads to no name is a sign of a sentence, unless it moves in a list of one.
    const auto action = keys.action_for(key);
    const bool stray = picker == picking.picker && action != Action::next && action != Action::previous;
    return {stray ? KeyEffect::none : KeyEffect::text, [&picking, picker] { picking.picker = picker; }};
}

KeyMeaning Model::meaning_in(mode::Creating& creating, vt::KeyEvent key, Deadline) {
    return {KeyEffect::text, [this, &form = creating.form, key]() -> std::optional<Order> {
                if (!cancels(key))
                    return form.press(key) ? std::optional(Order{.action = Action::create, .choice = form.profile})
                                           : std::nullopt;
                const bool starting = form.starting;
                mode = mode::Browsing();
                return starting ? std::optional(Order{Action::cancel}) : std::nullopt;
            }};
}

KeyMeaning Model::meaning_in(mode::Searching& searching, vt::KeyEvent key, Deadline) {
    if (key != enter_key && !cancels(key))
        return {KeyEffect::text, [&searching, key] { searching.text.press(key); }};
    return {KeyEffect::text, [this, &searching, key] {
                m_search_text = key == enter_key ? searching.text.text() : "";
                mode = mode::Browsing();
            }};
}

KeyMeaning Model::meaning_in(mode::Typing& typing, vt::KeyEvent key, Deadline) {
    if (key == enter_key && !trimmed(input.text()).empty())
        return {KeyEffect::send_prompt, [this, &typing] {
                    return Order{.action = Action::input, .session = typing.session, .choice = input.take()};
                }};
    return {KeyEffect::text, [this, &typing, key]() -> std::optional<Order> {
                if (cancels(key)) {
                    if (!input.text().empty())
                        input.take();
                    mode = mode::Browsing();
                } else if (key.code == vt::key::tab && std::ranges::any_of(m_sessions, takes_prompts)) {
                    do
                        move_selection(key.modifiers == vt::modifier::shift ? -1 : 1);
                    while (!takes_prompts(*selected()));
                    typing.session = *selected();
                } else if (!input.press(key) && keys.action_for(key) == Action::compose) {
                    return Order{Action::compose};
                }
                return std::nullopt;
            }};
}

} // namespace muntin::ui
