#include "ui/dashboard/keys.hpp"

#include "vt/key_names.hpp"

#include <algorithm>

namespace muntin::ui {

namespace key = vt::key;
using vt::modifier::control;
using vt::modifier::shift;

const std::vector<KeyBinding>& key_bindings() {
    static const std::vector<KeyBinding> table{
        {Action::next, {{key::down}, {'j'}, {key::tab}}, "Move", "next session"},
        {Action::previous, {{key::up}, {'k'}, {key::tab, shift}}, "Move", "previous session"},
        {Action::create, {{'n'}}, "Sessions", "new session", "new"},
        {Action::resume, {{'r'}}, "Sessions", "resume an ended one"},
        {Action::archive, {{'x'}}, "Sessions", "stop and archive"},
        {Action::remove, {{'X'}}, "Sessions", "stop and remove"},
        {Action::split, {{'v'}}, "Open", "in a multiplexer pane", "split"},
        {Action::use_pane, {{key::right}}, "Open", "in the built-in pane", "type"},
        {Action::hand_off, {{key::enter}}, "Open", "in the whole terminal", "full screen"},
        {Action::layout, {{'L'}}, "Open", "a layout"},
        {Action::input, {{'e'}}, "Turn", "write a prompt", "prompt"},
        {Action::interrupt, {{'i'}}, "Turn", "interrupt"},
        {Action::allow, {{'a'}}, "Answer", "allow once"},
        {Action::allow_for_session, {{'s'}}, "Answer", "allow for the session"},
        {Action::deny, {{'d'}}, "Answer", "deny or skip"},
        {Action::answer, {{key::space}}, "Answer", "details and questions"},
        {Action::grid, {{'g'}}, "View", "grid of live sessions"},
        {Action::narrower, {{'<'}}, "View", "narrower list"},
        {Action::wider, {{'>'}}, "View", "wider list"},
        {Action::page_up, {{key::page_up}}, "View", "scroll back"},
        {Action::page_down, {{key::page_down}}, "View", "scroll on"},
        {Action::top, {{key::home}}, "View", "oldest line"},
        {Action::bottom, {{key::end}}, "View", "live screen"},
        {Action::help, {{'?'}}, "View", "this help", "help"},
        {Action::suspend, {{'z', control}}, "Leave", "suspend"},
        {Action::quit, {{'q'}, {'c', control}}, "Leave", "quit; sessions go on", "quit"},
    };
    return table;
}

const KeyBinding& binding_of(Action action) {
    const auto& table = key_bindings();
    return *std::find_if(table.begin(), table.end(), [&](const auto& binding) { return binding.action == action; });
}

std::optional<Action> action_for(vt::KeyEvent key) {
    for (const auto& binding : key_bindings()) {
        if (std::count(binding.keys.begin(), binding.keys.end(), key) > 0)
            return binding.action;
    }
    return std::nullopt;
}

std::string key_label(vt::KeyEvent key) {
    switch (key.modifiers == 0 ? key.code : 0) {
    case key::up: return "↑";
    case key::down: return "↓";
    case key::right: return "→";
    default: return vt::key_name(key);
    }
}

std::string first_key(Action action) {
    return key_label(binding_of(action).keys.front());
}

} // namespace muntin::ui
