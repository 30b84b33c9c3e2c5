#pragma once

#include "protocol/host_messages.hpp"
#include "vt/canvas.hpp"

namespace muntin::ui {

// Shows a screen in a rectangle of the canvas, cropped if it is larger, drawing only the rows that changed.
class Viewport {
public:
    const vt::ScreenImage& screen() const { return m_screen; }
    bool empty() const { return m_screen.rows.empty(); }
    void update(protocol::Frame& frame);
    void show(vt::ScreenImage screen);

    // The next draw covers the whole rectangle.
    void place(Rect area);
    const Rect& area() const { return m_area; }
    void draw(vt::Canvas& canvas);

    // On the canvas; hidden if it is cropped out.
    vt::Cursor cursor() const;
    // The cell of the screen nearest to this one of the canvas.
    Point to_screen(Point on_canvas) const;

    // Shows a still copy of the history and screen, which keeps its place as more lines arrive.
    void look_back(protocol::Contents contents, int lines);
    // Reaching the bottom returns to the live screen.
    void scroll(int lines);
    bool scrolled() const { return !m_past.empty(); }
    // How many lines of that copy are above the rectangle.
    int lines_above() const { return m_past_top; }

private:
    int first_row() const;

    vt::ScreenImage m_screen;
    Rect m_area;
    std::vector<int> m_changed;
    // The screen's row at the top of the rectangle when it was last drawn; nothing if all must be drawn.
    std::optional<int> m_drawn_from;
    std::vector<vt::Line> m_past;
    int m_past_top = 0;
    int m_live_top = 0;
};

// A number of lines that reaches either end of any history.
inline constexpr int all_lines = 1 << 29;

} // namespace muntin::ui
