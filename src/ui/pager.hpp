#pragma once

#include "ui/text_search.hpp"
#include "vt/canvas.hpp"

#include <optional>

namespace muntin::ui {

// A number of lines that reaches either end of any text.
inline constexpr int all_lines = 1 << 29;

struct MatchCount {
    // The current match is counted from 1.
    std::size_t current = 0;
    std::size_t total = 0;

    bool operator==(const MatchCount&) const = default;
};

// Still lines in a rectangle of the canvas, to scroll through, search and copy from.
class Pager {
public:
    const std::vector<vt::Line>& lines() const { return m_lines; }
    // Puts `lines` in place of those from `first` on. The view, the search and the selection stay where they are.
    void replace_from(std::size_t first, std::vector<vt::Line> lines);
    // The mark at the bottom shows the count until the end has been reached.
    void count_new_lines(int count);

    // A view that shows the end goes on showing it.
    void place(Rect area);
    // A negative count scrolls back.
    void scroll(int lines);
    bool at_end() const { return m_top >= last_top(); }

    // Goes to the first match from the top of the view, or else the nearest above it. Empty text ends the search.
    void search(std::string_view text);
    // The step wraps at either end.
    void step_to_match(int step);
    bool searching() const { return !m_search_text.empty(); }
    MatchCount matches() const;

    // Points are on the canvas. One above or below the rectangle scrolls.
    void start_selection(Point at);
    void extend_selection(Point to);
    bool selecting() const { return m_selection.has_value(); }
    // Ends the selection, and returns its text.
    std::string take_selection();

    // Does nothing if nothing has changed.
    void draw(vt::Canvas& canvas);

private:
    struct Selection {
        // The rows of these points count lines of the text.
        Point anchor;
        Point end;
    };

    int line_count() const { return static_cast<int>(m_lines.size()); }
    int last_top() const { return std::max(0, line_count() - m_area.size.rows); }
    Point in_text(Point on_canvas) const;
    // Returns nothing if the line is outside the selection.
    std::optional<Span> selected_in(int line) const;
    void show_match();
    void draw_line(vt::Canvas& canvas, int line) const;
    void draw_marks(vt::Canvas& canvas) const;

    std::vector<vt::Line> m_lines;
    Rect m_area;
    int m_top = 0;
    int m_new_lines = 0;
    bool m_drawn = false;
    std::string m_search_text;
    // There is a search only while the search text is not empty.
    std::optional<TextSearch> m_search;
    std::size_t m_match = 0;
    std::optional<Selection> m_selection;
};

// Draws a short note in reverse video, at the right end of one row of the area.
void draw_corner_note(vt::Canvas& canvas, Rect area, int row, std::string_view text);

} // namespace muntin::ui
