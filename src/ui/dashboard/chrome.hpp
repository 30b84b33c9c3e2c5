#pragma once

#include "base/geometry.hpp"
#include "ui/colors.hpp"
#include "vt/events.hpp"
#include "vt/line.hpp"

#include <memory>

namespace muntin::ui {

// A place where a click stands for keys.
struct Button {
    Rect area;
    std::vector<vt::KeyEvent> keys;
};

// Where a long line is broken. In a command, a break at a space would look like the start of another.
enum class Breaks { anywhere, between_words };

// The dashboard's own text and borders, drawn by ncurses. ncurses never writes to the terminal: its finished screen
// is read back, so that one painter can send it together with the live panes.
class Chrome {
public:
    Chrome();
    Chrome(const Chrome&) = delete;
    Chrome& operator=(const Chrome&) = delete;
    ~Chrome();

    // Starts a blank screen.
    void begin(Size size);
    // What follows is drawn in a blank window over what came before. Places are still those of the screen.
    void open_window(Rect area);

    // Cuts with an ellipsis what does not fit in `columns`, and returns the columns used. Controls show as escapes.
    int write(Point at, int columns, std::string_view text, Look look = {});
    void fill(Rect area, wchar_t character, Look look = {});
    void box(Rect frame, Look look, bool heavy = false);
    void add_button(Button button) { m_buttons.push_back(std::move(button)); }
    // As write would count it.
    static int width(std::string_view text);
    // One line in pieces that write will not cut.
    static std::vector<std::string> wrapped(std::string_view text, int columns, Breaks breaks);

    // The finished screen, a line for each row.
    const std::vector<vt::Line>& finish(const Colors& colors);
    // The windows that were opened over it.
    const std::vector<Rect>& overlays() const { return m_overlays; }
    // Those that no window covers.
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
