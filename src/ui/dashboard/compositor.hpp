#pragma once

#include "ui/dashboard/arrangement.hpp"
#include "ui/dashboard/session_pane.hpp"
#include "ui/dashboard/surface.hpp"
#include "ui/display.hpp"

#include <map>

namespace muntin::ui {

// Puts the model on the display: the surface, and a pane for each tile in sight. A session's output goes straight from
// its pane to the display, without touching the surface.
class Compositor {
public:
    // `on_change` is called when a pane has changed the model.
    Compositor(client::Context& context, Display& display, Model& model, Callback on_change);

    void draw();
    // Lets go of the panes, while something else has the display.
    void clear();

    const Arrangement& arrangement() const { return m_arrangement; }
    // Returns null if the session is not in sight.
    SessionPane* pane_of(const std::string& session_id);
    SessionPane* selected_pane() { return pane_of(m_model.selected_id()); }
    // A message says so if there is nothing to scroll back to.
    void scroll(SessionPane& pane, int lines);
    const std::vector<Button>& buttons() const { return m_surface.buttons(); }
    // A window of ours lies over that place.
    bool covers(Point at) const;

    const std::vector<vt::PaletteEntry>& palette() const { return m_palette; }
    void use_palette(const std::vector<vt::PaletteEntry>& palette);
    void use_colors(const ChosenColors& colors) { m_chosen_colors = colors; }

private:
    SessionPane& open_pane(const protocol::SessionInfo& session, Size size);
    void arrange_panes(const Colors& colors);
    void present();

    client::Context& m_context;
    Display& m_display;
    Model& m_model;
    Callback m_on_change;
    Surface m_surface;
    const std::vector<vt::Line>* m_surface_lines = nullptr;
    Arrangement m_arrangement;
    std::map<std::string, SessionPane> m_panes;
    SessionPane* m_pane_with_keys = nullptr;
    std::optional<Point> m_own_cursor;
    std::vector<vt::PaletteEntry> m_palette;
    ChosenColors m_chosen_colors;
    bool m_colored;
    // The action strip covers this many rows of the selected pane.
    int m_covered_rows = 0;
    Timer m_reopening_pause{m_on_change};
};

} // namespace muntin::ui
