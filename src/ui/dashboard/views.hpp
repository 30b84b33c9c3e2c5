#pragma once

#include "ui/dashboard/arrangement.hpp"
#include "ui/dashboard/chrome.hpp"

namespace muntin::ui {

// Draws all but the insides of the tiles that have a session.
void draw_dashboard(Chrome& chrome, const Model& model, const Arrangement& arrangement);

// Parts of that, each in the file of its name.
void draw_session_list(Chrome& chrome, const Model& model, const Arrangement& arrangement);
void draw_popup(Chrome& chrome, const Model& model, Size size);

std::string_view glyph_of(const protocol::SessionInfo& session);
Hue hue_of(const protocol::SessionInfo& session);

} // namespace muntin::ui
