#include "ui/dashboard/dashboard.hpp"

#include "base/log.hpp"
#include "base/wall_time.hpp"
#include "client/clipboard.hpp"
#include "client/new_session.hpp"
#include "client/show.hpp"
#include "client/terminal_colors.hpp"
#include "protocol/operations/proposals.hpp"
#include "ui/dashboard/actions/past_actions.hpp"
#include "ui/dashboard/mouse.hpp"
#include "ui/dashboard/session_feed.hpp"
#include "ui/dashboard/views.hpp"
#include "ui/keyboard.hpp"
#include "ui/notification_listener.hpp"

namespace muntin::ui {
namespace {

using namespace std::chrono_literals;
using Events = std::span<vt::InputEvent>;

// Routes the user's input to the model, the mouse, a pane or a handoff, and decides when to draw.
class Dashboard {
public:
    Dashboard(client::Context& context, const DashboardOptions& options)
        : m_for_task(options.for_task), m_app(context, options.folder, std::bind_front(&Dashboard::draw, this),
                                              [this] { m_redraw.set_no_later_than(Clock::now()); }) {
        context.runtime().set_name("dashboard");
        m_model.sidebar = options.sidebar;
        auto first = m_app.call(op::OpenDashboard());
        m_model.numbers = std::move(first.numbers);
        m_model.set_sessions(std::move(first.sessions));
        m_app.guarded([this] { read_surroundings(); });
        offer_to_resume(m_model);
        if (options.focus) {
            m_wanted_id = client::locate(context, client::Context::target(*options.focus)).session.id;
            if (select_wanted() && m_model.keys.named(action::pane).why_not(m_model).empty() &&
                m_model.selected()->origin == protocol::Origin::hosted)
                m_model.enter_pane();
        }
        if (options.layout)
            open_layout(m_app, *options.layout);
        if (m_for_task)
            open_task_form(m_app, {});
    }

    // Returns how the user left.
    App::Exit run() {
        m_listener.emplace(m_app.context, m_app.display, std::bind_front(&Dashboard::show_notification, this));
        m_feed.emplace(m_app);
        m_app.display.on_copy([this](const std::string& text) {
            m_app.in_background([this, text] { client::copy_to_multiplexer(m_app.context, text); });
        });
        m_keyboard.emplace(Keyboard::Handlers{.on_events = [this](Events events) { handle(events); },
                                              .on_oversized_paste = [this] { show_refusal(oversized_paste_message); },
                                              .on_palette = [this] { share_palette(); },
                                              .on_theme_change = [this] { ask_for_palette(); },
                                              .on_hang_up = [this] { hang_up(); }});
        ask_for_palette();
        m_pause.set(m_model.pause_at());
        do
            run_loop_until([this] { return leaving(); });
        while (!finish_held_work());
        m_keyboard->wait_for_answers();
        m_app.end_handoff();
        return m_app.exit;
    }

private:
    // The first session lists lack the agents in other panes and on other machines.
    bool select_wanted() {
        if (!m_wanted_id || !m_model.find(*m_wanted_id) || !m_model.at_list())
            return false;
        m_model.select(*std::exchange(m_wanted_id, std::nullopt));
        return true;
    }

    // Returns false if that work has failed, and so keeps the dashboard open to say why.
    bool finish_held_work() {
        if (m_app.exit_is_held()) {
            m_model.message = {"leaving once the work under way is done; Ctrl-C gives it up"};
            m_app.draw_soon();
            run_loop_until([this] { return !m_app.exit_is_held(); });
        }
        return leaving() || m_hung_up;
    }

    // The dashboard stays if it has something to say, or if the user is still typing.
    void leave_after_task() {
        if (!m_for_task || !m_model.at_list() || m_app.exit_is_held())
            return;
        m_for_task = false;
        if (!m_model.message && !m_model.lock_reason())
            m_app.exit = App::Exit::quit;
    }

    bool leaving() const { return m_app.exit != App::Exit::not_yet; }
    void hang_up() {
        m_app.exit = App::Exit::quit;
        m_hung_up = true;
    }
    bool program_has_keys() { return m_app.handoff || m_model.in_pane(); }

    void show_notification(const Notification& notification) {
        if (m_app.handoff) {
            m_app.handoff->show_hint(notification.who + ": " + notification.text);
        } else if (notification.topic != op::Topic::agent) {
            m_model.message = {notification.who + ": " + notification.text, notification.topic != op::Topic::landed,
                               notification.topic == op::Topic::undelivered_prompt ? notification.who : ""};
            m_app.draw_soon();
        }
    }

    void mark_selected_seen() {
        const auto* session = m_model.selected();
        if (!session || !m_listener->focused() || session->unread == 0 ||
            session->state == protocol::State::unreachable || m_seen_marker.running())
            return;
        m_seen_marker = Task([this, target = session->target()] {
            best_effort("mark a session as seen", [&] { m_app.call(op::Seen{target}); });
        });
    }

    void read_surroundings() {
        for (const auto& agent : m_app.context.catalog().agents()) {
            if (find_program(agent.command, own_environment()))
                m_model.agents_on_path.push_back(agent.name);
        }
        m_model.max_live = m_app.context.config().max_live;
        m_app.apply_config();
    }

    void draw() {
        m_redraw.cancel();
        if (!m_feed)
            return;
        m_app.settle_handoff();
        select_wanted();
        leave_after_task();
        const std::chrono::milliseconds now(wall_time());
        m_model.wall_time = std::chrono::duration_cast<std::chrono::seconds>(now).count();
        auto& view = m_app.handoff;
        view ? view->redraw() : m_app.compositor.draw();
        m_app.drawn.notify();
        const auto next_age = view ? std::nullopt : next_change_of_age(m_model, m_app.compositor.arrangement());
        m_ageing.set(next_age ? after(std::chrono::seconds(*next_age) - now) : never);
        m_listener->set_session(program_has_keys() ? m_model.selected_id() : "");
        if (program_has_keys())
            mark_selected_seen();
        // A sidebar has no pane for the sessions to fit.
        if (!m_model.sidebar)
            m_feed->set_pane_size(
                (view ? arrange(m_model, m_app.display.size()) : m_app.compositor.arrangement()).pane_size);
    }

    void draw_if_due() {
        if (m_redraw.pending())
            draw();
    }

    void ask_for_palette() {
        m_keyboard->ask_for_palette(m_app.display.raw_bytes());
        draw();
    }

    void share_palette() {
        client::remember_palette(m_app.context.home(), m_keyboard->palette());
        m_app.compositor.use_palette(m_keyboard->palette());
        if (m_app.handoff)
            m_app.handoff->viewer().use_palette(m_keyboard->palette());
        m_app.draw_soon();
    }

    void show_refusal(const char* reason) { m_app.handoff ? m_app.handoff->show_hint(reason) : m_app.fail(reason); }

    void handle(Events events) {
        m_listener->follow_focus(events);
        if (leaving() && std::ranges::count(events, vt::InputEvent(vt::KeyEvent{'c', vt::modifier::control})) > 0)
            m_app.drop_exit_holds();
        while (!events.empty() && !leaving()) {
            draw_if_due();
            if (!program_has_keys())
                events = browse(events);
            else
                events = m_model.shields_dialog() ? shield_dialog(events) : type_in_program(events);
        }
        m_pause.set(m_model.pause_at());
        mark_selected_seen();
        draw_if_due();
    }

    // Each of these returns the events that it left.
    Events shield_dialog(Events events) {
        const auto& event = events.front();
        const auto* key = std::get_if<vt::KeyEvent>(&event);
        if (key ? *key != m_model.keys.detach_key : std::holds_alternative<vt::PasteEvent>(event)) {
            m_model.note_program_input(event);
            show_refusal("keys dropped: a dialog is open, so pause first");
        } else {
            type_in_program(events.first(1));
        }
        return events.subspan(1);
    }

    Events type_in_program(Events events) { return m_app.handoff ? type_in_handoff(events) : type_in_pane(events); }

    Events type_in_handoff(Events events) {
        const auto left = m_app.handoff->handle(events);
        for (const auto& event : events.first(events.size() - left.size()))
            m_model.note_program_input(event);
        return left;
    }

    Events type_in_pane(Events events) {
        auto& pane = *m_app.compositor.selected_pane();
        // A click may give the keyboard to another session.
        const auto id = m_model.selected_id();
        for (; !events.empty() && m_model.in_pane() && m_model.selected_id() == id; events = events.subspan(1)) {
            auto& event = events.front();
            m_model.note_program_input(event);
            if (const auto* mouse = std::get_if<vt::MouseEvent>(&event)) {
                m_mouse.handle(*mouse);
            } else if (event == vt::InputEvent(m_model.keys.detach_key)) {
                m_model.leave_mode();
                m_app.draw_soon();
            } else {
                if (!std::holds_alternative<vt::FocusEvent>(event) && (pane.pager() || m_model.message)) {
                    m_model.message.reset();
                    pane.go_live();
                    m_app.draw_soon();
                }
                pane.viewer()->add_input(std::move(event));
            }
        }
        pane.viewer()->send_input();
        return events;
    }

    Events browse(Events events) {
        m_app.drops_typed_ahead = false;
        if (const auto* key = std::get_if<vt::KeyEvent>(&events.front())) {
            carry_out(m_model.press(*key));
        } else if (const auto* paste = std::get_if<vt::PasteEvent>(&events.front())) {
            m_model.paste(paste->text);
            m_app.draw_soon();
        } else if (const auto* mouse = std::get_if<vt::MouseEvent>(&events.front())) {
            m_mouse.handle(*mouse);
        }
        return m_app.drops_typed_ahead ? Events() : events.subspan(1);
    }

    void carry_out(const std::optional<Intent>& intent) {
        m_wanted_id.reset();
        m_feed->reassert_pane_size();
        if (intent)
            m_app.guarded([&] { intent->run(m_app, *intent); });
        m_app.draw_soon();
    }

    void note_pause() {
        // If we were stalled, the keys that are still unread may have followed the last one at once.
        if (m_keyboard->has_unread_input())
            return m_pause.set(after(20ms));
        draw_if_due();
        m_model.waiting_key() ? carry_out(m_model.note_pause()) : void(m_model.note_pause());
        // The key that waited may have given the keyboard to a program.
        m_pause.set(m_model.pause_at());
    }

    // The dashboard starts on this session once it is listed, unless the user acts first.
    std::optional<std::string> m_wanted_id;
    bool m_for_task;
    bool m_hung_up = false;
    Timer m_pause{[this] { note_pause(); }};
    Timer m_redraw{[this] { draw(); }};
    Timer m_ageing{[this] { draw(); }};
    App m_app;
    Model& m_model = m_app.model;
    Mouse m_mouse{m_app, [this](vt::KeyEvent key) { carry_out(m_model.click(key)); }};
    Task m_seen_marker;
    std::optional<NotificationListener> m_listener;
    Task m_pull_requests{[this] { follow_pull_requests(m_app); }};
    std::optional<SessionFeed> m_feed;
    std::optional<Keyboard> m_keyboard;
};

} // namespace

void run_dashboard(client::Context& context, const DashboardOptions& options) {
    // The terminal is the user's again before anything is closed, which can take seconds.
    const auto exit = Dashboard(context, options).run();
    if (exit == App::Exit::close_all)
        client::close_all(context, options.graceful);
}

} // namespace muntin::ui
