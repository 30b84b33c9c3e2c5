#include "ui/dashboard/keys.hpp"

#include "vt/key_names.hpp"

#include <algorithm>

namespace muntin::ui {

namespace keys = vt::key;
using vt::modifier::control;
using vt::modifier::shift;

KeyTable::KeyTable()
    : m_bindings{
          {Action::next, KeyEffect::move, "next", {{keys::down}, {'j'}, {keys::tab}}, "Move", "next session"},
          {Action::previous,
           KeyEffect::move,
           "previous",
           {{keys::up}, {'k'}, {keys::tab, shift}},
           "Move",
           "previous session"},
          {Action::use_pane, KeyEffect::hand_over, "pane", {{keys::right}}, "Open", "in the built-in pane", "type"},
          {Action::hand_off,
           KeyEffect::hand_over,
           "handoff",
           {{keys::enter}},
           "Open",
           "in the whole terminal",
           "full screen"},
          {Action::split, KeyEffect::hand_over, "split", {{'v'}}, "Open", "in a multiplexer pane", "split"},
          {Action::layout, KeyEffect::open, "layout", {{'L'}}, "Open", "a layout"},
          {Action::create, KeyEffect::open, "new", {{'n'}}, "Sessions", "new session", "new"},
          {Action::resume, KeyEffect::act, "resume", {{'r'}}, "Sessions", "resume an ended one", "resume"},
          {Action::fork, KeyEffect::act, "fork", {{'f'}}, "Sessions", "fork the conversation"},
          {Action::adopt, KeyEffect::act, "adopt", {{'A'}}, "Sessions", "adopt another pane", "adopt"},
          {Action::cancel, KeyEffect::act, "cancel", {{'c'}}, "Sessions", "cancel a queued one", "cancel"},
          {Action::archive, KeyEffect::open, "archive", {{'x'}}, "Sessions", "stop: archive, remove"},
          {Action::remove, KeyEffect::open, "remove", {{'X'}}, "Sessions"},
          {Action::input, KeyEffect::open, "prompt", {{'e'}}, "Turn", "prompt: line, $EDITOR", "prompt"},
          {Action::compose, KeyEffect::act, "compose", {{'g', control}}, "Turn"},
          {Action::withdraw, KeyEffect::act, "withdraw", {{'u'}}, "Turn", "take back a held one", "take back"},
          {Action::interrupt, KeyEffect::act, "interrupt", {{'i'}}, "Turn", "interrupt"},
          {Action::allow, KeyEffect::act, "allow", {{'a'}}, "Answer", "allow once"},
          {Action::allow_for_session, KeyEffect::act, "allow_for_session", {{'s'}}, "Answer", "allow for the session"},
          {Action::deny, KeyEffect::act, "deny", {{'d'}}, "Answer", "deny or skip"},
          {Action::answer, KeyEffect::open, "answer", {{keys::space}}, "Answer", "answer mode"},
          {Action::next_tab, KeyEffect::view, "next_tab", {{'t'}}, "View", "next tab", "tab"},
          {Action::grid, KeyEffect::view, "grid", {{'g'}}, "View", "grid of live sessions"},
          {Action::narrower, KeyEffect::view, "narrower", {{'<'}}, "View", "narrower, wider list"},
          {Action::wider, KeyEffect::view, "wider", {{'>'}}, "View"},
          {Action::page_up, KeyEffect::move, "page_up", {{keys::page_up}}, "View", "scroll"},
          {Action::page_down, KeyEffect::move, "page_down", {{keys::page_down}}, "View"},
          {Action::top, KeyEffect::move, "top", {{keys::home}}, "View", "oldest, newest line"},
          {Action::bottom, KeyEffect::move, "bottom", {{keys::end}}, "View"},
          {Action::search, KeyEffect::open, "search", {{'/'}}, "View", "search, next, previous"},
          {Action::next_match, KeyEffect::view, "next_match", {{'n'}}, "View", "", "", Scope::search},
          {Action::previous_match, KeyEffect::view, "previous_match", {{'N'}}, "View", "", "", Scope::search},
          {Action::help, KeyEffect::open, "help", {{'?'}}, "View", "this help", "help"},
          {Action::edit, KeyEffect::act, "edit", {{'p'}}, "Operate", "edit config or a file"},
          {Action::reload, KeyEffect::act, "reload", {{'R'}}, "Operate", "reload the config"},
          {Action::yolo, KeyEffect::open, "yolo", {{'y'}}, "Operate", "yolo on or off"},
          {Action::suspend, KeyEffect::act, "suspend", {{'z', control}}, "Leave", "suspend"},
          {Action::quit, KeyEffect::act, "quit", {{'q'}, {'c', control}}, "Leave", "quit; sessions go on", "quit"},
          {Action::close_all, KeyEffect::open, "close_all", {{'Q'}}, "Leave", "close all and quit"},
      } {}

KeyBinding& KeyTable::named(std::string_view name) {
    return *std::find_if(m_bindings.begin(), m_bindings.end(), [&](const auto& each) { return each.name == name; });
}

const KeyBinding* KeyTable::find(vt::KeyEvent key, Scope scope) const {
    for (const auto& each : m_bindings) {
        if (each.scope == scope && std::count(each.keys.begin(), each.keys.end(), key) > 0)
            return &each;
    }
    return nullptr;
}

std::optional<Action> KeyTable::action_for(vt::KeyEvent key, Scope scope) const {
    const auto* found = find(key, scope);
    if (!found)
        found = find(key, Scope::list);
    return found ? std::optional(found->action) : std::nullopt;
}

std::string KeyTable::label(Action action) const {
    return key_label(key(action));
}

std::optional<std::size_t> position_of(vt::KeyEvent key) {
    return key.modifiers == 0 && key.code >= '1' && key.code <= '9' ? std::optional<std::size_t>(key.code - '1')
                                                                    : std::nullopt;
}

bool cancels(vt::KeyEvent key) {
    return key.code == keys::escape || key == vt::KeyEvent{'c', control};
}

bool is_fixed(vt::KeyEvent key) {
    return position_of(key) || key.code == keys::escape || key == vt::KeyEvent{'q', control};
}

std::string key_label(vt::KeyEvent key) {
    switch (key.modifiers == 0 ? key.code : 0) {
    case keys::up: return "↑";
    case keys::down: return "↓";
    case keys::left: return "←";
    case keys::right: return "→";
    case keys::escape: return "Esc";
    case keys::page_up: return "PgUp";
    case keys::page_down: return "PgDn";
    default: return vt::key_name(key);
    }
}

} // namespace muntin::ui
