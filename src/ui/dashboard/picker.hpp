#pragma once

#include "ui/dashboard/keys.hpp"

#include <optional>
#include <vector>

namespace muntin::ui {

// A short list to choose from, by arrows, by number or by typing the start of a name.
class Picker {
public:
    struct Choice {
        std::string name;
        std::string detail;
    };

    explicit Picker(std::vector<Choice> choices) : m_choices(std::move(choices)) {}

    // Those that match what has been typed.
    std::vector<Choice> shown() const;
    int current() const { return m_current; }
    const std::string& typed() const { return m_typed; }

    bool operator==(const Picker& other) const { return m_typed == other.m_typed && m_current == other.m_current; }

    // The name, if the key chose one.
    std::optional<std::string> press(vt::KeyEvent key, const KeyTable& keys);

private:
    std::vector<Choice> m_choices;
    std::string m_typed;
    int m_current = 0;
};

} // namespace muntin::ui
