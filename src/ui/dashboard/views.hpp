#pragma once

#include "ui/dashboard/arrangement.hpp"
#include "ui/dashboard/surface.hpp"

namespace muntin::ui {

struct StripResult {
    // Null if none was drawn.
    const protocol::Proposal* proposal = nullptr;
    // The end of its subject is in sight.
    bool whole = false;
    Scroll scroll;
    int rows = 0;
};

struct Drawn {
    StripResult strip;
    // In a line of ours that is being edited.
    std::optional<Point> cursor;
    std::optional<Scroll> help_scroll;
};

// Draws all but the insides of the tiles that have a session, and tells the model what the user can now see.
Drawn draw_dashboard(Surface& surface, Model& model, const Arrangement& arrangement, Deadline now = Clock::now());

// Parts of that, each in the file of its name.
void draw_session_list(Surface& surface, const Model& model, const Arrangement& arrangement);
void draw_hint_line(Surface& surface, const Model& model, Rect area);
// The hint line, and the row above it if a message needs that too.
Rect hint_area(const Model& model, const Arrangement& arrangement);
// Over the bottom of the selected session's pane, which keeps its size.
StripResult draw_action_strip(Surface& surface, const Model& model, Rect pane);
std::optional<Point> draw_input_line(Surface& surface, const Model& model, Rect hints);
void draw_popup(Surface& surface, const Model& model, Size size, Drawn& drawn);

struct Hint {
    std::string key;
    std::string meaning;
    // What a click on it presses.
    std::vector<vt::KeyEvent> click;
};

using Hints = std::vector<Hint>;

Hint hint_for(vt::KeyEvent key, std::string_view meaning);
int width_of(const Hints& hints);
void draw_keys(Surface& surface, Rect area, const Hints& hints);
// The stretch of the line around its cursor, whose place is returned.
Point draw_editor(Surface& surface, Rect area, const LineEditor& editor);

std::string_view glyph_of(const protocol::SessionInfo& session);
Role role_of(const protocol::SessionInfo& session);
// When the age of a proposal in the list next changes, in seconds since 1970; nothing if none is waiting.
std::optional<std::int64_t> next_change_of_age(const Model& model);

} // namespace muntin::ui
