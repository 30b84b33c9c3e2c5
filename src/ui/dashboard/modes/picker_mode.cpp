#include "ui/dashboard/views.hpp"

namespace muntin::ui {
namespace {

class PickerMode : public Mode {
public:
    explicit PickerMode(Picker picker) : m_picker(std::move(picker)) {}

    KeyMeaning meaning_of(Model& model, vt::KeyEvent key) override {
        const auto matches = starting_with(m_typed);
        const int count = static_cast<int>(matches.size());
        const auto choose = [&](int index) -> KeyMeaning {
            return {m_picker.effect, [this, &model, name = matches[index].name] {
                        m_picker.if_chosen.text = name;
                        model.request(m_picker.if_chosen);
                        model.leave_mode();
                    }};
        };
        const auto go_to = [this](const std::string& typed, int index) -> KeyMeaning {
            return {KeyEffect::text, [this, typed, index] { std::tie(m_typed, m_current) = std::tie(typed, index); }};
        };
        if (cancels(key) || count == 0)
            return model.leaving();
        if (key == enter_key)
            return choose(m_current);
        // A character that leads to a name is typed; any other may be a digit or a key that moves.
        const bool character = key.modifiers == 0 && key.code > ' ' && key.code < vt::key::backspace;
        if (const auto longer = m_typed + static_cast<char>(key.code); character && !starting_with(longer).empty())
            return go_to(longer, 0);
        if (const auto position = position_of(key); position && *position < matches.size())
            return choose(static_cast<int>(*position));
        if (key.code == vt::key::backspace && !m_typed.empty())
            return go_to(m_typed.substr(0, m_typed.size() - 1), 0);
        if (const auto name = model.keys.name_for(key); name == action::next || name == action::previous)
            return go_to(m_typed, (m_current + (name == action::next ? 1 : count - 1)) % count);
        return {KeyEffect::none, [] {}};
    }

    Hints hints(const Model&) const override {
        return {{"↑↓", "move"}, hint_for(enter_key, "choose"), hint_for(escape_key, "cancel")};
    }

    void draw(Frame& frame) override {
        const auto choices = starting_with(m_typed);
        const int count = static_cast<int>(choices.size());
        int name_columns = 0;
        for (const auto& choice : choices)
            name_columns = std::max(name_columns, printed_width(choice.name));
        const auto title = m_typed.empty() ? m_picker.title : m_picker.title + " · " + m_typed;
        const auto area =
            draw_popup(frame, {std::max(popup_columns, name_columns + 14), count}, title, m_picker.warns_of_queue);

        const int first = std::max(0, m_current + 1 - area.size.rows);
        for (int index = first; index < std::min(count, first + area.size.rows); ++index) {
            const int steps = index - m_current;
            const bool current = steps == 0;
            Point at{area.origin.column, area.origin.row + index - first};
            const auto write = [&](int columns, std::string_view text, Look look) {
                look.inverse = current;
                frame.surface.write(at, area.right() - at.column, text, look);
                at.column += columns;
            };
            frame.surface.fill({at, {area.size.columns, 1}}, " ", {.inverse = current});
            std::vector click(std::abs(steps), frame.model.keys.key(steps < 0 ? action::previous : action::next));
            click.push_back(enter_key);
            frame.surface.add_button({{at, {area.size.columns, 1}}, std::move(click)});
            write(1, current ? "▸" : " ", {.bold = true});
            write(2, index < 9 ? std::to_string(index + 1) : "", {.dim = !current});
            write(name_columns + 2, choices[index].name, {.bold = true});
            write(0, choices[index].detail, {.dim = !current});
        }
    }

private:
    std::vector<Picker::Choice> starting_with(std::string_view start) const {
        auto matches = m_picker.choices;
        std::erase_if(matches, [&](const auto& choice) { return !choice.name.starts_with(start); });
        return matches;
    }

    Picker m_picker;
    std::string m_typed;
    int m_current = 0;
};

} // namespace

void open_picker(Model& model, Picker picker) {
    model.enter_mode(std::make_shared<PickerMode>(std::move(picker)));
}

} // namespace muntin::ui
