#include "ui/dashboard/handoff.hpp"

namespace muntin::ui {

void Handoff::begin(const protocol::SessionInfo& session, const std::vector<vt::PaletteEntry>& palette) {
    m_view.emplace(m_display, m_home, session, FullView::Options{.hint = "Ctrl-Q goes back to muntin"}, [this] {
        m_over = true;
        m_on_over();
    });
    m_view->viewer().use_palette(palette);
    m_name = session.name;
    m_over = !m_view->viewer().live();
}

std::optional<std::string> Handoff::settle() {
    if (!m_over)
        return std::nullopt;
    const bool left = m_view->viewer().live();
    end();
    return left ? std::nullopt : std::optional(m_name);
}

void Handoff::end() {
    m_view.reset();
    m_over = false;
    m_display.leave_main_screen(Display::Leave::blank);
    m_display.set_title(std::nullopt);
}

} // namespace muntin::ui
