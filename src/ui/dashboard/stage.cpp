#include "ui/dashboard/stage.hpp"

#include "base/format.hpp"
#include "ui/dashboard/views.hpp"
#include "ui/full_view.hpp"
#include "vt/line_text.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

void draw_scroll_mark(vt::Canvas& canvas, const Viewport& viewport) {
    vt::Style style;
    style.set(vt::Attribute::inverse);
    vt::Line mark;
    vt::append_text(mark, formatted(" ⋯ +{} older lines ", viewport.lines_above()), style);
    const int width = std::min(vt::columns_of(mark), viewport.area().size.columns);
    canvas.draw({viewport.area().right() - width, viewport.area().origin.row}, width, mark);
}

} // namespace

Stage::Stage(client::Context& context, Display& display, Model& model, Callback on_change)
    : m_context(context), m_display(display), m_model(model), m_on_change(std::move(on_change)),
      m_chrome(!variable(own_environment(), "NO_COLOR")) {}

void Stage::draw() {
    m_arrangement = arrange(m_model, m_display.size());
    const auto& tiles = m_arrangement.tiles;
    std::erase_if(m_panes, [&](const auto& entry) {
        return std::none_of(tiles.begin(), tiles.end(),
                            [&](const auto& tile) { return tile.session_id == entry.first; });
    });
    m_pane_with_keys = nullptr;
    for (const auto& tile : tiles) {
        const auto* session = m_model.find(tile.session_id);
        if (!session)
            continue;
        auto& pane = open_pane(*session, tile.inside.size);
        const bool has_keys = session == m_model.selected() && m_model.in<mode::InPane>();
        pane.place(tile.inside, has_keys);
        if (has_keys)
            m_pane_with_keys = &pane;
    }

    const auto [strip, cursor] = draw_dashboard(m_chrome, m_model, m_arrangement);
    m_own_cursor = cursor;
    m_model.note_shown(strip.proposal, strip.whole);
    if (auto* answering = std::get_if<mode::Answering>(&m_model.mode)) {
        answering->scroll = strip.first_row;
        answering->visible_rows = strip.visible_rows;
    }
    m_chrome_lines = &m_chrome.finish();
    for (int row = 0; row < m_arrangement.size.rows; ++row)
        m_display.canvas().draw({0, row}, m_arrangement.size.columns, (*m_chrome_lines)[row]);
    present();
}

void Stage::clear() {
    m_model.note_shown(nullptr, false);
    m_panes.clear();
    m_pane_with_keys = nullptr;
}

SessionPane* Stage::pane_of(const std::string& session_id) {
    const auto found = m_panes.find(session_id);
    return found == m_panes.end() ? nullptr : &found->second;
}

SessionPane* Stage::selected_pane() {
    const auto* session = m_model.selected();
    return session ? pane_of(session->id) : nullptr;
}

void Stage::use_palette(const std::vector<vt::PaletteEntry>& palette) {
    m_palette = palette;
    for (auto& [id, pane] : m_panes) {
        if (auto* viewer = pane.viewer())
            viewer->use_palette(palette);
    }
}

SessionPane& Stage::open_pane(const protocol::SessionInfo& session, Size size) {
    if (auto* pane = pane_of(session.id))
        return *pane;
    // A session that is merely in sight may not ring, notify or write to the clipboard.
    const auto on_notice = [this, id = session.id, name = session.name](const vt::Notice& notice) {
        if (pane_of(id) == m_pane_with_keys) {
            m_display.forward(notice, name);
            present();
        }
    };
    const auto on_input_dropped = [this] {
        m_model.fail(input_dropped_message);
        m_on_change();
    };
    const auto on_end = [this, id = session.id] {
        if (pane_of(id) == m_pane_with_keys)
            m_model.mode = mode::Browsing();
        m_on_change();
    };
    const Viewer::Handlers handlers{[this] { present(); }, {}, on_notice, on_input_dropped, on_end};
    auto& pane = m_panes.try_emplace(session.id, m_context, session, size, handlers).first->second;
    if (auto* viewer = pane.viewer())
        viewer->use_palette(m_palette);
    return pane;
}

void Stage::present() {
    auto& canvas = m_display.canvas();
    for (auto& [id, pane] : m_panes) {
        pane.viewport().draw(canvas);
        if (pane.viewport().scrolled())
            draw_scroll_mark(canvas, pane.viewport());
    }
    for (const auto& overlay : m_chrome.overlays()) {
        for (int row = overlay.origin.row; row < overlay.bottom(); ++row)
            canvas.draw({overlay.origin.column, row}, overlay.size.columns, (*m_chrome_lines)[row],
                        overlay.origin.column);
    }

    Display::Scene scene{.mouse = vt::MouseTracking::clicks};
    if (m_own_cursor)
        scene.cursor = {*m_own_cursor};
    if (m_pane_with_keys && m_pane_with_keys->viewer()) {
        scene.cursor = m_pane_with_keys->viewport().cursor();
        scene.mouse = std::max(scene.mouse, m_pane_with_keys->viewer()->mouse_tracking());
    }
    m_display.present(scene);
}

} // namespace muntin::ui
