#pragma once

#include "vt/events.hpp"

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
    archive,
    remove,
    input,
    interrupt,
    allow,
    allow_for_session,
    deny,
    answer,
    grid,
    narrower,
    wider,
    page_up,
    page_down,
    top,
    bottom,
    help,
    suspend,
    quit,
};

struct KeyBinding {
    Action action;
    std::vector<vt::KeyEvent> keys;
    std::string_view group;
    std::string_view help;
    // For the hint line; empty to leave it out.
    std::string_view hint;
};

// The one table behind dispatch, help and the hint line.
const std::vector<KeyBinding>& key_bindings();
const KeyBinding& binding_of(Action action);
std::optional<Action> action_for(vt::KeyEvent key);

// As the dashboard shows a key: short, with arrows for arrows.
std::string key_label(vt::KeyEvent key);
std::string first_key(Action action);

} // namespace muntin::ui
