#include "ui/dashboard/picker.hpp"

#include <algorithm>

namespace muntin::ui {

std::vector<Picker::Choice> Picker::shown() const {
    auto matches = m_choices;
    std::erase_if(matches, [&](const Choice& choice) { return !choice.name.starts_with(m_typed); });
    return matches;
}

std::optional<std::string> Picker::press(vt::KeyEvent key, const KeyTable& keys) {
    const auto matches = shown();
    const int count = static_cast<int>(matches.size());
    if (count == 0)
        return std::nullopt;
    if (key == vt::KeyEvent{vt::key::enter})
        return matches[m_current].name;

    // A character that leads to a name is typed; any other may be a digit or a key that moves.
    const bool character = key.modifiers == 0 && key.code > ' ' && key.code < vt::key::backspace;
    const auto longer = m_typed + static_cast<char>(key.code);
    const auto continues = [&](const Choice& choice) { return choice.name.starts_with(longer); };
    const int position = static_cast<int>(key.code) - '1';
    if (character && std::any_of(matches.begin(), matches.end(), continues)) {
        m_typed = longer;
        m_current = 0;
    } else if (character && position >= 0 && position < std::min(count, 9)) {
        return matches[position].name;
    } else if (key.code == vt::key::backspace && !m_typed.empty()) {
        m_typed.pop_back();
        m_current = 0;
    } else if (const auto action = keys.action_for(key); action == Action::next || action == Action::previous) {
        m_current = (m_current + (action == Action::next ? 1 : count - 1)) % count;
    }
    return std::nullopt;
}

} // namespace muntin::ui
