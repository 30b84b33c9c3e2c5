#include "ui/dashboard/session_pane.hpp"

#include "vt/capture.hpp"

namespace muntin::ui {

SessionPane::SessionPane(client::Context& context, const protocol::SessionInfo& session, Size size,
                         Viewer::Handlers handlers) {
    if (session.origin == protocol::Origin::hosted)
        m_viewer.emplace(context.home(), protocol::HostId::parse(session.id), protocol::View{clamp_screen(size)},
                         std::move(handlers));
    else
        m_follower = Task([this, &context, target = session.target(), on_change = std::move(handlers.on_change)] {
            follow(context, target, on_change);
        });
}

void SessionPane::place(Rect area, bool has_keys) {
    viewport().place(area);
    if (!m_viewer)
        return;
    m_viewer->set_view(clamp_screen(area.size), has_keys);
    if (std::exchange(m_has_keys, has_keys) != has_keys) {
        m_viewer->scroll(all_lines);
        m_viewer->add_input(vt::FocusEvent{has_keys});
        m_viewer->send_input();
    }
}

void SessionPane::follow(client::Context& context, const std::string& target, const Callback& on_change) {
    auto runtime = context.separate_connection();
    for (std::int64_t seen = 0;;) {
        // The list reports whatever is wrong; here the last capture just stays.
        const auto failure = attempt([&] {
            const auto reply = runtime.call("preview", {{"target", target}, {"seen", seen}});
            const protocol::Fields fields(reply);
            seen = fields.integer("changes").value_or(0);
            const auto size = parse_size(fields.required_text("size"));
            auto screen = vt::replay_capture(fields.required_text("capture"), size).image();
            screen.cursor = {.visible = false};
            m_preview.show(std::move(screen));
            on_change();
        });
        if (failure) {
            seen = 0;
            Condition().wait(after(std::chrono::seconds(2)));
        }
    }
}

} // namespace muntin::ui
