#pragma once

#include "protocol/channel.hpp"
#include "protocol/home.hpp"
#include "ui/viewport.hpp"

namespace muntin::ui {

// One view of a hosted session: it mirrors the host's screen, or the saved one once the program has ended.
class Viewer {
public:
    // No handler may destroy the viewer.
    struct Handlers {
        // The viewport has something new to draw.
        Callback on_change;
        // This comes before on_change, for lines that the terminal's own scrollback should get.
        std::function<void(bool erase_first, std::vector<vt::Line>)> on_departed;
        std::function<void(const vt::Notice&)> on_notice;
        // Input was dropped, since the program is not reading it.
        Callback on_input_dropped;
        Callback on_end;
        // The history that was asked for is in the viewport.
        Callback on_history;
    };

    Viewer(const protocol::Home& home, const protocol::HostId& id, protocol::View view, Handlers handlers);

    Viewport& viewport() { return m_viewport; }
    bool live() const { return m_connection.has_value(); }
    // There is no ending while the program is live, or if the host vanished without a word.
    const std::optional<protocol::Ended>& ending() const { return m_ending; }
    bool on_alternate_screen() const { return m_alternate_screen; }
    vt::MouseTracking mouse_tracking() const { return m_mouse_tracking; }

    void set_view(Size size, bool sets_size);
    void use_palette(const std::vector<vt::PaletteEntry>& palette);

    // Events gather until send_input, so that what was typed together arrives together.
    void add_input(vt::InputEvent event);
    void send_input();

    // Has the viewport look back, at once or when the host has sent its history, and then scroll by `lines`.
    void fetch_history(int lines);
    // The history is not needed once the viewport shows the live screen again.
    void forget_history() { m_history_connection.reset(); }

private:
    void receive(protocol::FromHost& message);
    void take(protocol::Frame& frame);
    void receive_history(protocol::FromHost& message);
    void load_saved_screen();

    Path m_socket;
    Path m_saved_screen;
    protocol::View m_view;
    Handlers m_handlers;
    Viewport m_viewport;
    bool m_alternate_screen = false;
    vt::MouseTracking m_mouse_tracking = vt::MouseTracking::off;
    std::optional<protocol::Ended> m_ending;
    protocol::ToHost m_input = protocol::Input();
    // The viewport scrolls by this many lines once the history arrives.
    std::optional<int> m_awaited_scroll;
    std::optional<protocol::HostConnection> m_connection;
    // This connection brings the history, and then each line that joins it. A live view does not pay for those.
    std::optional<protocol::HostConnection> m_history_connection;
};

} // namespace muntin::ui
