#include "ui/attach.hpp"

#include "base/at_once.hpp"
#include "base/format.hpp"
#include "base/log.hpp"
#include "base/pty.hpp"
#include "client/clipboard.hpp"
#include "client/show.hpp"
#include "client/terminal_colors.hpp"
#include "protocol/operations/history.hpp"
#include "protocol/operations/proposals.hpp"
#include "ui/appearance.hpp"
#include "ui/full_view.hpp"
#include "ui/keyboard.hpp"
#include "ui/notification_listener.hpp"

namespace muntin::ui {
namespace {

std::string farewell(protocol::SessionInfo session, const Viewer& viewer) {
    if (viewer.live())
        return formatted("left {}, which is still running", session.name);
    if (session.remote && !viewer.ending())
        return formatted("lost sight of {}, which may still be running", session.name);
    session.state = protocol::State::exited;
    if (const auto& ending = viewer.ending()) {
        session.exit_code = ending->status.code;
        session.stopped = ending->stopped;
    }
    return formatted("{}: {}", session.name, session.condition());
}

// Never returns, unless the session is removed.
void show_name_in_title(client::Context& context, const protocol::SessionInfo& session, FullView& view) {
    view.show_name(session.name);
    auto runtime = context.separate_connection();
    for (auto seen = runtime.call(op::Observe{session.target(), 1}).last;;) {
        view.show_name(runtime.call(op::Find{session.target()}).name);
        seen = runtime.call(op::NextEvents{session.target(), seen}).last;
    }
}

// A mistake in the config must not keep anybody from a session.
vt::KeyEvent detach_key_of(client::Context& context) {
    auto key = KeyTable().detach_key;
    if_possible([&] {
        if (is_present(context.config_file()))
            key = appearance_of(context.config()).keys.detach_key;
    });
    return key;
}

} // namespace

std::string attach(client::Context& context, Terminal terminal,
                   const std::function<protocol::SessionInfo(Size)>& find_session) {
    std::optional<FullView> view;
    Display display([&] {
        if (view)
            view->redraw();
    });
    auto session = find_session(display.size());

    bool done = false;
    const bool borrowed = terminal == Terminal::borrowed;
    const auto detach_key = detach_key_of(context);
    TaskGroup copies;
    display.on_copy([&](const std::string& text) {
        copies.start([&context, text] { client::copy_to_multiplexer(context, text); });
    });
    view.emplace(
        display, context.home(), session,
        FullView::Options{borrowed ? protocol::Scrollback::shared : protocol::Scrollback::owned, own_tty().value_or(""),
                          borrowed ? key_label(detach_key) + " leaves; the session keeps running" : "", detach_key},
        [&] { done = true; });
    std::optional<NotificationListener> listener;
    Keyboard keyboard({.on_events =
                           [&](auto events) {
                               if (listener)
                                   listener->follow_focus(events);
                               if (!done)
                                   view->handle(events);
                           },
                       .on_oversized_paste = [&] { view->show_hint(oversized_paste_message); },
                       .on_palette =
                           [&] {
                               view->viewer().use_palette(keyboard.palette());
                               client::remember_palette(context.home(), keyboard.palette());
                           },
                       .on_theme_change =
                           [&] {
                               keyboard.ask_for_palette(display.raw_bytes());
                               view->redraw();
                           },
                       .on_hang_up = [&] { done = true; }});
    if (view->viewer().live()) {
        keyboard.ask_for_palette(display.raw_bytes());
        // Whoever opens a pane tells the runtime of its server. Here nobody has, and the row would get no mark.
        const Task announce([&] {
            best_effort("mark a session as seen", [&] { context.runtime().call(op::Seen{session.target()}); });
            if (borrowed)
                best_effort("find a viewer's pane", [&] { client::locate(context, session.target(), context.here()); });
        });
        const Task naming([&] {
            if (!borrowed)
                best_effort("follow a session's name", [&] { show_name_in_title(context, session, *view); });
        });
        listener.emplace(context, display,
                         [&](const Notification& news) { view->show_hint(news.who + ": " + news.text); });
        listener->set_session(session.id);
        run_loop_until([&] { return done; });
        listener.reset();
        view->redraw();
        keyboard.wait_for_answers();
    }
    view->hide_hint();
    display.leave_main_screen(view->viewer().live() ? Display::Leave::blank : Display::Leave::as_drawn);
    // The session may have been renamed meanwhile. No runtime is started or waited for just to learn that.
    if (context.runtime().connected())
        race([&] { if_possible([&] { session.name = context.runtime().call(op::Find{session.target()}).name; }); },
             [] { Condition().wait(after(std::chrono::milliseconds(200))); });
    return farewell(session, view->viewer());
}

} // namespace muntin::ui
