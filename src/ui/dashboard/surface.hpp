#pragma once

#include "base/geometry.hpp"
#include "ui/colors.hpp"
#include "ui/word_wrap.hpp"
#include "vt/events.hpp"
#include "vt/line.hpp"

#include <memory>

namespace muntin::ui {

// A place where a click stands for keys.
struct Button {
    Rect area;
    std::vector<vt::KeyEvent> keys;
};

// Returns the columns that `Surface::write` needs for the text.
int printed_width(std::string_view text);

// The dashboard's own text and borders, drawn by ncurses. ncurses never writes to the terminal: its finished screen
// is read back, so that one painter can send it together with the live panes.
class Surface {
public:
    Surface();
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;
    ~Surface();

    // Starts a blank screen.
    void begin(Size size);
    // What follows is drawn in a blank window over what came before. Places are still those of the screen.
    void open_window(Rect area);

    // Cuts with an ellipsis what does not fit in `columns`, and returns the columns used. Controls show as escapes.
    int write(Point at, int columns, std::string_view text, Look look = {});
    void fill(Rect area, std::string_view character, Look look = {});
    void box(Rect frame, Look look, bool heavy = false);
    void add_button(Button button) { m_buttons.push_back(std::move(button)); }

    // Returns the finished screen, a line for each row.
    const std::vector<vt::Line>& finish(const Colors& colors);
    // The overlays are the windows that were opened over the screen.
    const std::vector<Rect>& overlays() const { return m_overlays; }
    // A button that a window covers is left out.
    const std::vector<Button>& buttons() const { return m_buttons; }

private:
    struct Curses;
    std::unique_ptr<Curses> m_curses;
    Size m_size;
    std::vector<Rect> m_overlays;
    std::vector<Button> m_buttons;
    std::vector<vt::Line> m_lines;
};

} // namespace muntin::ui
