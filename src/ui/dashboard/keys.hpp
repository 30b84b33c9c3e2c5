#pragma once

#include "ui/dashboard/typing_guard.hpp"

#include <optional>
#include <vector>

namespace muntin::ui {

enum class Action {
    next,
    previous,
    use_pane,
    hand_off,
    split,
    layout,
    create,
    resume,
    fork,
    adopt,
    cancel,
    archive,
    remove,
    input,
    compose,
    withdraw,
    interrupt,
    allow,
    allow_for_session,
    deny,
    answer,
    next_tab,
    grid,
    narrower,
    wider,
    page_up,
    page_down,
    top,
    bottom,
    search,
    next_match,
    previous_match,
    help,
    edit,
    reload,
    yolo,
    suspend,
    quit,
    close_all,
};

// While a search is shown, its keys come before the others.
enum class Scope { list, search };

struct KeyBinding {
    Action action;
    KeyEffect effect;
    // In the config.
    std::string_view name;
    std::vector<vt::KeyEvent> keys;
    std::string_view group;
    // Empty to share the line of the binding before.
    std::string_view help;
    // For the hint line; empty to leave it out.
    std::string_view hint;
    Scope scope = Scope::list;
};

// The one table behind dispatch, help, the hint line and the config. Every action has at least one key.
class KeyTable {
public:
    KeyTable();

    const std::vector<KeyBinding>& bindings() const { return m_bindings; }
    const KeyBinding& binding(Action action) const { return m_bindings.at(static_cast<std::size_t>(action)); }
    KeyBinding& named(std::string_view name);
    // Null if the key is free.
    const KeyBinding* find(vt::KeyEvent key, Scope scope) const;

    std::optional<Action> action_for(vt::KeyEvent key, Scope scope = Scope::list) const;
    vt::KeyEvent key(Action action) const { return binding(action).keys.front(); }
    std::string label(Action action) const;

private:
    // In the order of Action.
    std::vector<KeyBinding> m_bindings;
};

// From 0, for the keys 1 to 9.
std::optional<std::size_t> position_of(vt::KeyEvent key);
// Esc or Ctrl-C, which leave any line or dialog.
bool cancels(vt::KeyEvent key);
// No action can have this key.
bool is_fixed(vt::KeyEvent key);

// As the dashboard shows a key: short, with arrows for arrows.
std::string key_label(vt::KeyEvent key);

} // namespace muntin::ui
