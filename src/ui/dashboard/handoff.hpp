#pragma once

#include "ui/full_view.hpp"

namespace muntin::ui {

// The dashboard's terminal, while one session has all of it.
class Handoff {
public:
    // `on_over` asks for a call of `settle`, since a view cannot be destroyed by its own handlers.
    Handoff(Display& display, const protocol::Home& home, Callback on_over)
        : m_display(display), m_home(home), m_on_over(std::move(on_over)) {}

    // Null while the dashboard has the terminal.
    FullView* view() { return m_view ? &*m_view : nullptr; }

    void begin(const protocol::SessionInfo& session, const std::vector<vt::PaletteEntry>& palette);
    // Ends it if the user has left or the program has ended, and in the latter case returns the session's name.
    std::optional<std::string> settle();
    void end();

private:
    Display& m_display;
    const protocol::Home& m_home;
    Callback m_on_over;
    std::optional<FullView> m_view;
    std::string m_name;
    bool m_over = false;
};

} // namespace muntin::ui
