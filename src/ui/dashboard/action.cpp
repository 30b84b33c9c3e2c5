#include "ui/dashboard/action.hpp"

#include "base/format.hpp"
#include "ui/dashboard/model.hpp"
#include "vt/key_names.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

class ConfirmMode : public Mode {
public:
    ConfirmMode(std::string question, Intent intent) : m_question(std::move(question)), m_intent(std::move(intent)) {}

    KeyMeaning meaning_of(Model& model, vt::KeyEvent key) override {
        if (key != vt::KeyEvent{'y'} && key != vt::KeyEvent{'Y'})
            return model.leaving();
        return {KeyEffect::act, [this, &model] {
                    model.request(m_intent);
                    model.leave_mode();
                }};
    }

    Hints hints(const Model&) const override { return {}; }
    void draw(Frame&) override {}
    std::string_view question() const override { return m_question; }

private:
    std::string m_question;
    Intent m_intent;
};

void perform(const Action& action, Model& model) {
    if (const auto* change = std::get_if<Action::ChangeModel>(&action.run))
        return (*change)(model);
    Intent intent{action.name, std::get<Action::UseApp>(action.run)};
    if (action.needs != Needs::nothing)
        intent.session = *model.selected();
    if (auto question = action.confirm ? action.confirm(model) : ""; !question.empty())
        model.enter_mode(std::make_shared<ConfirmMode>(std::move(question), std::move(intent)));
    else
        model.request(std::move(intent));
}

} // namespace

std::string Action::why_not(const Model& model) const {
    const auto* session = model.selected();
    if (needs == Needs::nothing)
        return "";
    if (needs == Needs::search && !model.search_text())
        return formatted("nothing is being searched for; {} starts a search", model.keys.label(action::search));
    if (!session)
        return formatted("there is no session yet; {} starts one", model.keys.label(action::create));
    if (session->origin == protocol::Origin::filed && (needs == Needs::session || needs == Needs::reachable_session))
        return formatted("{} is a request and has no session; {} allows it and {} denies it", session->name,
                         model.keys.label(action::allow), model.keys.label(action::deny));
    if (session->state == protocol::State::unreachable && needs == Needs::reachable_session)
        return formatted("{} is unreachable; muntin keeps trying, and `muntin doctor` says why", session->name);
    return own_why_not ? own_why_not(model, *session) : "";
}

KeyMeaning Action::meaning(Model& model) const {
    if (auto reason = why_not(model); !reason.empty())
        return model.refusal(std::move(reason));
    if (const auto* interpret = std::get_if<Interpret>(&run))
        return (*interpret)(model, effect);
    return {effect, [action = *this, &model, id = model.selected_id()] {
                // The session may have changed while the key waited.
                const bool gone = action.needs != Needs::nothing && model.selected_id() != id;
                auto reason = gone ? "the session has gone" : action.why_not(model);
                reason.empty() ? perform(action, model) : model.fail(std::move(reason));
            }};
}

KeyTable::KeyTable() {
    const std::initializer_list<std::pair<std::string_view, std::vector<Action>>> groups{
        {"Move", move_actions()},       {"Open", open_actions()},     {"Sessions", session_actions()},
        {"Turn", turn_actions()},       {"Answer", answer_actions()}, {"View", view_actions()},
        {"Operate", operate_actions()}, {"Leave", leave_actions()}};
    for (const auto& [group, actions] : groups) {
        for (const auto& each : actions)
            m_actions.emplace_back(each).group = group;
    }
}

std::size_t KeyTable::index_of(std::string_view name) const {
    return std::ranges::find(m_actions, name, &Action::name) - m_actions.begin();
}

const Action* KeyTable::find(vt::KeyEvent key, bool of_search) const {
    for (const auto& each : m_actions) {
        if ((each.needs == Needs::search) == of_search && std::ranges::count(each.keys, key) > 0)
            return &each;
    }
    return nullptr;
}

std::string_view KeyTable::name_for(vt::KeyEvent key) const {
    const auto* found = find(key);
    return found ? found->name : "";
}

std::optional<std::size_t> position_of(vt::KeyEvent key) {
    return key.modifiers == 0 && key.code >= '1' && key.code <= '9' ? std::optional<std::size_t>(key.code - '1')
                                                                    : std::nullopt;
}

bool cancels(vt::KeyEvent key) {
    return key.code == vt::key::escape || key == vt::KeyEvent{'c', vt::modifier::control};
}

bool is_fixed(vt::KeyEvent key) {
    return position_of(key) || key.code == vt::key::escape || key == vt::KeyEvent{'q', vt::modifier::control};
}

std::string key_label(vt::KeyEvent key) {
    switch (key.modifiers == 0 ? key.code : 0) {
    case vt::key::up: return "↑";
    case vt::key::down: return "↓";
    case vt::key::left: return "←";
    case vt::key::right: return "→";
    case vt::key::escape: return "Esc";
    case vt::key::page_up: return "PgUp";
    case vt::key::page_down: return "PgDn";
    default: return vt::key_name(key);
    }
}

} // namespace muntin::ui
