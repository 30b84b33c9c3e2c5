#pragma once

#include "protocol/host_messages.hpp"
#include "ui/pager.hpp"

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

    // The cursor's place is on the canvas, and it is hidden if it is cropped out.
    vt::Cursor cursor() const;
    // Returns the cell of the screen nearest to this one of the canvas.
    Point to_screen(Point on_canvas) const;

    // Shows a still copy of the history and the screen, which keeps its place as more lines arrive.
    void look_back(std::vector<vt::Line> history);
    // Returns null while the live screen is shown.
    Pager* past() { return m_past ? &*m_past : nullptr; }
    // Lines that have left the screen meanwhile join the copy when it is next scrolled.
    void add_departed(std::vector<vt::Line> lines);
    // Reaching the bottom returns to the live screen, unless a search or a selection needs the copy.
    void scroll(int lines);
    void go_live();

private:
    // Which rows of the screen are in sight: from the first on, leaving out a gap of blank ones.
    struct Crop {
        int first = 0;
        int gap_start = 0;
        int gap_rows = 0;

        int on_screen(int row) const { return first + row + (first + row >= gap_start ? gap_rows : 0); }
        // The result is negative for a row that is above the rectangle, or in the gap.
        int in_rectangle(int number) const;
        bool operator==(const Crop&) const = default;
    };

    Crop crop() const;
    std::vector<vt::Line> rows_in_reach() const;

    vt::ScreenImage m_screen;
    Rect m_area;
    std::vector<int> m_changed;
    // This is the crop of the last drawing, or nothing if all must be drawn.
    std::optional<Crop> m_drawn_from;
    std::optional<Pager> m_past;
    // This many of the pager's lines are history; the rest are the screen as it was.
    std::size_t m_history_lines = 0;
    std::vector<vt::Line> m_departed;
};

} // namespace muntin::ui
