#pragma once

#include "ui/dashboard/arrangement.hpp"
#include "ui/dashboard/chrome.hpp"

namespace muntin::ui {

struct StripResult {
    // Null if none was drawn.
    const protocol::Proposal* proposal = nullptr;
    // The end of its subject is in sight.
    bool whole = false;
    int first_row = 0;
    int visible_rows = 0;
};

struct Drawn {
    StripResult strip;
    // In a line of ours that is being edited.
    std::optional<Point> cursor;
};

// Draws all but the insides of the tiles that have a session.
Drawn draw_dashboard(Chrome& chrome, const Model& model, const Arrangement& arrangement);

// Parts of that, each in the file of its name.
void draw_session_list(Chrome& chrome, const Model& model, const Arrangement& arrangement);
void draw_hint_line(Chrome& chrome, const Model& model, Rect area);
// Over the bottom of the selected session's pane, which keeps its size.
StripResult draw_action_strip(Chrome& chrome, const Model& model, Rect pane);
std::optional<Point> draw_input_line(Chrome& chrome, const Model& model, Rect hints);
void draw_popup(Chrome& chrome, const Model& model, Size size);

// Keys, each with what it does.
using Hints = std::vector<std::pair<std::string, std::string_view>>;
void draw_keys(Chrome& chrome, Rect area, const Hints& hints);

std::string_view glyph_of(const protocol::SessionInfo& session);
Hue hue_of(const protocol::SessionInfo& session);

} // namespace muntin::ui
