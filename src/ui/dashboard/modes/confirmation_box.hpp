#pragma once

#include "ui/colors.hpp"
#include "ui/dashboard/mode.hpp"

namespace muntin::ui {

// A question that needs more room than the hint line has. Each answer is one key.
struct Confirmation {
    struct Line {
        std::string text;
        Look look;
    };
    struct Answer {
        vt::KeyEvent key;
        std::string meaning;
        Intent intent;
    };

    std::string title;
    std::vector<Line> lines;
    std::vector<Answer> answers;
};

std::shared_ptr<Mode> confirmation_box(Confirmation question);

// Opens the box at once, and fills it with what `prepare` returns in the background. Until then it takes no answer.
void ask(App& app, std::string title, std::function<Confirmation()> prepare);

// For a question that comes up by itself. It waits until the user is at the list, and is dropped if that session has
// by then gone or set to work.
void offer(App& app, Confirmation question, std::optional<protocol::SessionInfo> about = std::nullopt);

} // namespace muntin::ui
