#pragma once

#include "ui/dashboard/line_editor.hpp"

#include <array>
#include <optional>

namespace muntin::ui {

// The second step of starting a session, once its profile is chosen.
struct CreateForm {
    struct Field {
        std::string_view label;
        // What an empty field stands for.
        std::string placeholder;
        LineEditor editor;
    };

    std::string profile;
    std::array<Field, 3> fields{{{"Name"}, {"Folder"}, {"Worktree", "none; or a branch to work on"}}};
    std::size_t current = 0;
    // Why the last attempt failed.
    std::string error;
    // It has been sent, and can no longer be changed.
    bool starting = false;
    // The user has gone on typing since.
    bool typed_ahead = false;

    // Nothing for a field that is empty.
    std::optional<std::string> name() const { return text_of(0); }
    std::optional<std::string> folder() const { return text_of(1); }
    std::optional<std::string> worktree() const { return text_of(2); }

    // True if the key sends the form.
    bool press(vt::KeyEvent key);

private:
    std::optional<std::string> text_of(std::size_t field) const;
};

} // namespace muntin::ui
