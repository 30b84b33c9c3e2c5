#include "ui/dashboard/keys.hpp"

#include "vt/key_names.hpp"

#include <algorithm>

namespace muntin::ui {

namespace keys = vt::key;
using vt::modifier::control;
using vt::modifier::shift;

KeyTable::KeyTable()
    : m_bindings{
          {Action::next, "next", {{keys::down}, {'j'}, {keys::tab}}, "Move", "next session"},
          {Action::previous, "previous", {{keys::up}, {'k'}, {keys::tab, shift}}, "Move", "previous session"},
          {Action::use_pane, "pane", {{keys::right}}, "Open", "in the built-in pane", "type"},
          {Action::hand_off, "handoff", {{keys::enter}}, "Open", "in the whole terminal", "full screen"},
          {Action::split, "split", {{'v'}}, "Open", "in a multiplexer pane", "split"},
          {Action::layout, "layout", {{'L'}}, "Open", "a layout"},
          {Action::create, "new", {{'n'}}, "Sessions", "new session", "new"},
          {Action::resume, "resume", {{'r'}}, "Sessions", "resume an ended one", "resume"},
          {Action::fork, "fork", {{'f'}}, "Sessions", "fork the conversation"},
          {Action::adopt, "adopt", {{'A'}}, "Sessions", "adopt another pane", "adopt"},
          {Action::cancel, "cancel", {{'c'}}, "Sessions", "cancel a queued one", "cancel"},
          {Action::archive, "archive", {{'x'}}, "Sessions", "stop: archive, remove"},
          {Action::remove, "remove", {{'X'}}, "Sessions"},
          {Action::input, "prompt", {{'e'}}, "Turn", "prompt: line, $EDITOR", "prompt"},
          {Action::compose, "compose", {{'g', control}}, "Turn"},
          {Action::withdraw, "withdraw", {{'u'}}, "Turn", "take back a held one", "take back"},
          {Action::interrupt, "interrupt", {{'i'}}, "Turn", "interrupt"},
          {Action::allow, "allow", {{'a'}}, "Answer", "allow once"},
          {Action::allow_for_session, "allow_for_session", {{'s'}}, "Answer", "allow for the session"},
          {Action::deny, "deny", {{'d'}}, "Answer", "deny or skip"},
          {Action::answer, "answer", {{keys::space}}, "Answer", "answer mode"},
          {Action::next_tab, "next_tab", {{'t'}}, "View", "next tab", "tab"},
          {Action::grid, "grid", {{'g'}}, "View", "grid of live sessions"},
          {Action::narrower, "narrower", {{'<'}}, "View", "narrower, wider list"},
          {Action::wider, "wider", {{'>'}}, "View"},
          {Action::page_up, "page_up", {{keys::page_up}}, "View", "scroll"},
          {Action::page_down, "page_down", {{keys::page_down}}, "View"},
          {Action::top, "top", {{keys::home}}, "View", "oldest, newest line"},
          {Action::bottom, "bottom", {{keys::end}}, "View"},
          {Action::search, "search", {{'/'}}, "View", "search, next, previous"},
          {Action::next_match, "next_match", {{'n'}}, "View", "", "", Scope::search},
          {Action::previous_match, "previous_match", {{'N'}}, "View", "", "", Scope::search},
          {Action::help, "help", {{'?'}}, "View", "this help", "help"},
          {Action::edit, "edit", {{'p'}}, "Operate", "edit config or a file"},
          {Action::reload, "reload", {{'R'}}, "Operate", "reload the config"},
          {Action::yolo, "yolo", {{'y'}}, "Operate", "yolo on or off"},
          {Action::suspend, "suspend", {{'z', control}}, "Leave", "suspend"},
          {Action::quit, "quit", {{'q'}, {'c', control}}, "Leave", "quit; sessions go on", "quit"},
          {Action::close_all, "close_all", {{'Q'}}, "Leave", "close all and quit"},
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
