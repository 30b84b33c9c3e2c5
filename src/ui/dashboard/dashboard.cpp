#include "ui/dashboard/dashboard.hpp"

#include "base/wall_time.hpp"
#include "client/new_session.hpp"
#include "client/show.hpp"
#include "ui/dashboard/mouse.hpp"
#include "ui/dashboard/orders.hpp"
#include "ui/dashboard/session_feed.hpp"
#include "ui/dashboard/views.hpp"
#include "ui/keyboard.hpp"
#include "ui/notification_listener.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

using namespace std::chrono_literals;
using Events = std::span<vt::InputEvent>;
using Then = Orders::Then;

// Routes the user's input to the model, the mouse, a pane or a handoff, and decides when to draw.
class Dashboard {
public:
    Dashboard(client::Context& context, const DashboardOptions& options)
        : m_context(context),
          m_errands(context, m_model, options.folder, m_draw_soon, [this] { m_then = Then::quit; }) {
        context.runtime().set_name("dashboard");
        m_model.set_sessions(protocol::sessions_from(context.runtime().call("open-dashboard").as_array()));
        if (const auto failure = attempt([this] { look_around(); }))
            m_model.fail(failure->what());
        if (options.focus) {
            m_wanted_id = client::locate(context, client::Context::target(*options.focus)).session.id;
            if (select_wanted() && !m_model.why_not(Action::use_pane) &&
                m_model.selected()->origin == protocol::Origin::hosted)
                m_model.mode = mode::InPane();
        }
        if (options.layout)
            m_errands.lay_out(*options.layout);
    }

    // Returns how the user left.
    Then run() {
        m_feed.emplace(m_context,
                       SessionFeed::Handlers{changing(&Dashboard::take_fleet), changing(&Dashboard::take_problem),
                                             changing(&Dashboard::take_multiplexer)});
        m_keyboard.emplace(Keyboard::Handlers{.on_events = [this](Events events) { handle(events); },
                                              .on_oversized_paste = [this] { refuse_paste(); },
                                              .on_palette = [this] { share_palette(); },
                                              .on_theme_change = [this] { ask_for_palette(); },
                                              .on_hang_up = [this] { m_then = Then::quit; }});
        const NotificationListener listener(
            m_context, m_display, "", [this](const auto& notification) { return take_notification(notification); });
        ask_for_palette();
        run_loop_until([this] { return leaving(); });
        m_keyboard->wait_for_answers();
        m_handoff.end();
        return m_then;
    }

private:
    template <typename Argument>
    std::function<void(Argument)> changing(void (Dashboard::*change)(Argument)) {
        return [this, change](Argument argument) {
            (this->*change)(std::forward<Argument>(argument));
            m_draw_soon();
        };
    }

    void take_fleet(SessionFeed::Fleet fleet) {
        if (m_model.message && std::ranges::count(fleet.past_problems, m_model.message->text) > 0)
            m_model.message.reset();
        m_model.max_live = fleet.max_live;
        m_model.set_sessions(std::move(fleet.sessions));
        select_wanted();
    }
    // The first lists lack the agents in other panes and on other machines.
    bool select_wanted() {
        if (!m_wanted_id || !m_model.find(*m_wanted_id) || !m_model.in<mode::Browsing>())
            return false;
        m_model.select(*std::exchange(m_wanted_id, std::nullopt));
        return true;
    }
    void take_problem(const std::string& problem) { m_model.fail(problem); }
    void take_multiplexer(std::string name) {
        m_model.multiplexer = std::move(name);
        m_orders.plain_terminal = m_model.multiplexer.empty();
    }

    bool leaving() const { return m_then == Then::quit || m_then == Then::close_all; }
    bool program_has_keys() { return m_handoff.view() || m_model.in<mode::InPane>(); }

    bool take_notification(const NotificationListener::Notification& notification) {
        if (program_has_keys() && m_terminal_focused && m_model.selected() &&
            m_model.selected()->id == notification.session_id)
            return false;
        if (auto* view = m_handoff.view()) {
            view->show_hint(notification.line);
        } else if (notification.about_prompt) {
            m_model.fail(notification.line);
            m_draw_soon();
        }
        return true;
    }

    void mark_selected_seen() {
        if (const auto* session = m_model.selected(); session && m_terminal_focused)
            m_errands.mark_seen(*session);
    }

    void look_around() {
        for (const auto& agent : m_context.catalog().agents()) {
            if (find_program(agent.command, own_environment()))
                m_model.agents_on_path.push_back(agent.name);
        }
        m_model.max_live = m_context.config().max_live;
        m_editing.apply_config();
    }

    void draw() {
        m_redraw.cancel();
        if (!m_feed)
            return;
        if (auto name = m_handoff.settle())
            m_model.lock(*name + " has gone");
        const std::chrono::milliseconds now(wall_time());
        m_model.wall_time = std::chrono::duration_cast<std::chrono::seconds>(now).count();
        auto* view = m_handoff.view();
        view ? view->redraw() : m_compositor.draw();
        const auto next_age = view ? std::nullopt : next_change_of_age(m_model);
        m_ageing.set(next_age ? after(std::chrono::seconds(*next_age) - now) : never);
        if (program_has_keys())
            mark_selected_seen();
        m_feed->set_pane_size((view ? arrange(m_model, m_display.size()) : m_compositor.arrangement()).pane_size);
    }

    void ask_for_palette() {
        m_keyboard->ask_for_palette(m_display.raw_bytes());
        draw();
    }

    void share_palette() {
        m_compositor.use_palette(m_keyboard->palette());
        if (auto* view = m_handoff.view())
            view->viewer().use_palette(m_keyboard->palette());
        m_draw_soon();
    }

    void refuse_paste() {
        if (auto* view = m_handoff.view())
            return view->show_hint(oversized_paste_message);
        m_model.fail(oversized_paste_message);
        draw();
    }

    void handle(Events events) {
        for (const auto& event : events) {
            const auto* focus = std::get_if<vt::FocusEvent>(&event);
            m_terminal_focused = !focus || focus->gained;
        }
        while (!events.empty() && !leaving()) {
            if (m_redraw.pending())
                draw();
            if (m_handoff.view())
                events = type_in_handoff(events);
            else
                events = m_model.in<mode::InPane>() ? type_in_pane(events) : browse(events);
        }
        m_pause.set(m_model.pause_at());
        mark_selected_seen();
        if (m_redraw.pending())
            draw();
    }

    // Each of these returns the events that it left.
    Events type_in_handoff(Events events) {
        const auto left = m_handoff.view()->handle(events);
        for (const auto& event : events.first(events.size() - left.size()))
            m_model.note_program_input(event);
        return left;
    }

    Events type_in_pane(Events events) {
        auto& pane = *m_compositor.selected_pane();
        // A click may give the keyboard to another session.
        const auto id = m_model.selected()->id;
        for (; !events.empty() && m_model.in<mode::InPane>() && m_model.selected()->id == id;
             events = events.subspan(1)) {
            auto& event = events.front();
            m_model.note_program_input(event);
            if (const auto* mouse = std::get_if<vt::MouseEvent>(&event)) {
                m_mouse.handle(*mouse);
            } else if (event == vt::InputEvent(detach_key)) {
                m_model.mode = mode::Browsing();
                m_draw_soon();
            } else {
                if (!std::holds_alternative<vt::FocusEvent>(event) && (pane.pager() || m_model.message)) {
                    m_model.message.reset();
                    pane.go_live();
                    m_draw_soon();
                }
                pane.viewer()->add_input(std::move(event));
            }
        }
        pane.viewer()->send_input();
        return events;
    }

    Events browse(Events events) {
        if (const auto* key = std::get_if<vt::KeyEvent>(&events.front())) {
            carry_out(m_model.press(*key));
        } else if (const auto* paste = std::get_if<vt::PasteEvent>(&events.front())) {
            m_model.paste(paste->text);
            m_draw_soon();
        } else if (const auto* mouse = std::get_if<vt::MouseEvent>(&events.front())) {
            m_mouse.handle(*mouse);
        }
        if (m_then != Then::drop)
            return events.subspan(1);
        m_then = Then::go_on;
        return {};
    }

    void carry_out(const std::optional<Order>& order) {
        m_wanted_id.reset();
        m_feed->reassert_pane_size();
        m_then = order ? m_orders.carry_out(*order) : Then::go_on;
        m_draw_soon();
    }

    void note_pause() {
        // If we were stalled, the keys that are still unread may have followed the last one at once.
        if (m_keyboard->has_unread_input())
            return m_pause.set(after(20ms));
        const bool waited = m_model.waiting_key().has_value();
        if (m_redraw.pending())
            draw();
        const auto order = m_model.note_pause();
        if (waited)
            carry_out(order);
        if (m_then == Then::drop)
            m_then = Then::go_on;
    }

    client::Context& m_context;
    Model m_model;
    // The session to start on, until it is listed or the user acts.
    std::optional<std::string> m_wanted_id;
    // As far as we know: not every terminal tells.
    bool m_terminal_focused = true;
    Then m_then = Then::go_on;
    Timer m_pause{[this] { note_pause(); }};
    Timer m_redraw{[this] { draw(); }};
    Timer m_ageing{[this] { draw(); }};
    Callback m_draw_soon = [this] { m_redraw.set_no_later_than(Clock::now()); };
    Display m_display{[this] { draw(); }};
    Compositor m_compositor{m_context, m_display, m_model, m_draw_soon};
    Handoff m_handoff{m_display, m_context.home(), m_draw_soon};
    Editing m_editing{m_context, m_model, m_compositor, m_display};
    Mouse m_mouse{m_model, m_compositor, m_display, [this](vt::KeyEvent key) { carry_out(m_model.click(key)); },
                  m_draw_soon};
    Errands m_errands;
    Orders m_orders{{m_model, m_display, m_compositor, m_handoff, m_errands, m_editing}};
    std::optional<SessionFeed> m_feed;
    std::optional<Keyboard> m_keyboard;
};

} // namespace

void run_dashboard(client::Context& context, const DashboardOptions& options) {
    // The terminal is the user's again before anything is closed, which can take seconds.
    const auto then = Dashboard(context, options).run();
    if (then == Then::close_all)
        client::close_all(context, options.graceful);
}

} // namespace muntin::ui
