#include "ui/dashboard/modes/form.hpp"

#include "base/format.hpp"
#include "ui/dashboard/views.hpp"

namespace muntin::ui {

std::optional<std::string> Form::Field::value() const {
    const auto text = trimmed(line.text());
    return text.empty() ? std::nullopt : std::optional(std::string(text));
}

const Form::Field& Form::add_field(std::string_view label, std::string placeholder) {
    return m_fields.emplace_back(Field{label, std::move(placeholder)});
}

KeyMeaning Form::meaning_of(Model& model, vt::KeyEvent key) {
    return {KeyEffect::text, [this, &model, key] { press(model, key); }};
}

void Form::press(Model& model, vt::KeyEvent key) {
    m_typed_ahead = m_submitted;
    if (cancels(key)) {
        if (m_submitted)
            model.message = {std::string(m_words.abandoned)};
        model.leave_mode();
    } else if (m_submitted) {
        return;
    } else if (key.code == vt::key::enter) {
        m_error.clear();
        m_submitted = true;
        model.request({"submit", [this](App& app, const Intent&) { submit(app); }});
    } else if (key.code == vt::key::up || key == back_tab_key) {
        m_current = (m_current + m_fields.size() - 1) % m_fields.size();
    } else if (key.code == vt::key::down || key.code == vt::key::tab) {
        m_current = (m_current + 1) % m_fields.size();
    } else {
        m_fields.at(m_current).line.press(key);
    }
}

void Form::finish(Model& model, const std::optional<Error>& failure) {
    m_submitted = false;
    if (failure)
        m_error = printable(failure->what());
    else if (m_typed_ahead)
        model.lock("the form has closed");
    else
        model.leave_mode();
}

Hints Form::hints(const Model&) const {
    Hints all{hint_for(enter_key, m_words.submit), hint_for(escape_key, "cancel")};
    if (m_fields.size() > 1)
        all.insert(all.begin(), hint_for(tab_key, "next field"));
    return all;
}

void Form::draw(Frame& frame) {
    constexpr int label_columns = 11;
    auto& surface = frame.surface;
    const int columns = std::min(popup_columns, frame.screen.columns - 4);
    const auto note = m_submitted ? std::string(m_words.working) : m_error;
    const auto notes = note.empty() ? std::vector<std::string_view>() : wrap_line(note, columns);
    const auto area =
        draw_popup(frame, {columns, static_cast<int>(m_fields.size() + notes.size())}, m_title, m_warns_of_queue);

    auto at = area.origin;
    for (std::size_t index = std::max<int>(0, static_cast<int>(m_current) + 1 - area.size.rows);
         index < m_fields.size() && at.row < area.bottom(); ++index, ++at.row) {
        const auto& [label, placeholder, line] = m_fields.at(index);
        const bool current = index == m_current;
        surface.write(at, area.size.columns, formatted("{}{}", current ? "▸" : " ", label),
                      {.role = current ? Role::keys : Role::plain, .bold = true});
        const Rect field{{at.column + label_columns, at.row}, {area.size.columns - label_columns, 1}};
        if (line.text().empty())
            surface.write(field.origin, field.size.columns, placeholder, {.dim = true});
        if (const auto place = draw_editor(surface, field, line); current && area.contains(place))
            frame.cursor = place;
    }
    for (auto row = notes.begin(); row != notes.end() && at.row < area.bottom(); ++row, ++at.row)
        surface.write(at, area.size.columns, *row, m_submitted ? Look{.dim = true} : Look{.role = Role::failed});
}

} // namespace muntin::ui
