#include "ui/dashboard/create_form.hpp"

#include "base/text.hpp"

namespace muntin::ui {

bool CreateForm::press(vt::KeyEvent key) {
    typed_ahead = starting;
    if (starting)
        return false;
    if (key.code == vt::key::enter) {
        error.clear();
        starting = true;
    } else if (key.code == vt::key::up || key == vt::KeyEvent{vt::key::tab, vt::modifier::shift}) {
        current = (current + fields.size() - 1) % fields.size();
    } else if (key.code == vt::key::down || key.code == vt::key::tab) {
        current = (current + 1) % fields.size();
    } else {
        fields.at(current).editor.press(key);
    }
    return starting;
}

std::optional<std::string> CreateForm::text_of(std::size_t field) const {
    const auto text = trimmed(fields.at(field).editor.text());
    return text.empty() ? std::nullopt : std::optional(std::string(text));
}

} // namespace muntin::ui
