#include "ui/dashboard/dashboard.hpp"

#include "client/show.hpp"
#include "ui/call_listener.hpp"
#include "ui/dashboard/errands.hpp"
#include "ui/dashboard/session_feed.hpp"
#include "ui/dashboard/stage.hpp"
#include "ui/full_view.hpp"
#include "ui/keyboard.hpp"

namespace muntin::ui {
namespace {

using namespace std::chrono_literals;
using protocol::SessionInfo;
using Events = std::span<const vt::InputEvent>;

constexpr int lines_per_wheel_step = 3;

// Routes the user's input to the model, a pane or a handoff, and carries out the model's orders.
class Dashboard {
public:
    Dashboard(client::Context& context, const DashboardOptions& options)
        : m_context(context), m_redraw([this] { draw(); }), m_release([this] { release_input(); }),
          m_display([this] { draw(); }), m_stage(context, m_display, m_model, [this] { draw_soon(); }),
          m_errands(context, m_model, options.folder, [this] { draw_soon(); }) {
        context.runtime().set_name("dashboard");
        m_model.set_sessions(protocol::sessions_from(context.runtime().call("open-dashboard").as_array()));
        if (const auto failure = attempt([this] { note_agents(); }))
            m_model.fail(failure->what());
        if (options.focus) {
            const auto session = client::locate(context, context.target(*options.focus)).session;
            m_model.select(session.id);
            if (session.live() && session.origin == protocol::Origin::hosted)
                m_model.mode = mode::InPane();
        }
        if (options.layout)
            m_errands.lay_out(*options.layout);
    }

    void run() {
        m_feed.emplace(m_context,
                       SessionFeed::Handlers{changing(&Dashboard::take_sessions), changing(&Dashboard::take_problem),
                                             changing(&Dashboard::take_multiplexer)});
        m_keyboard.emplace(Keyboard::Handlers{.on_events = [this](Events events) { handle(events); },
                                              .on_oversized_paste = [this] { refuse_paste(); },
                                              .on_palette = [this] { share_palette(); },
                                              .on_theme_change = [this] { ask_for_palette(); },
                                              .on_hang_up = [this] { m_quit = true; }});
        const CallListener calls(m_context, m_display, "",
                                 [this](const auto& id, const auto& line) { return take_call(id, line); });
        ask_for_palette();
        run_loop_until([this] { return m_quit; });
        m_keyboard->wait_for_answers();
        end_handoff();
    }

private:
    template <typename Argument>
    std::function<void(Argument)> changing(void (Dashboard::*change)(Argument)) {
        return [this, change](Argument argument) {
            (this->*change)(std::forward<Argument>(argument));
            draw_soon();
        };
    }

    void take_sessions(std::vector<SessionInfo> sessions) { m_model.set_sessions(std::move(sessions)); }
    void take_problem(const std::string& problem) { m_model.fail(problem); }
    void take_multiplexer(std::string name) {
        m_model.multiplexer = std::move(name);
        m_plain_terminal = m_model.multiplexer.empty();
    }

    bool has_keys(const std::string& id) const {
        return (m_handoff || m_model.in<mode::InPane>()) && m_model.selected() && m_model.selected()->id == id;
    }

    bool take_call(const std::string& id, const std::string& line) {
        if (has_keys(id) && m_terminal_focused)
            return false;
        if (m_handoff)
            m_handoff->show_hint(line);
        return true;
    }

    void mark_selected_seen() {
        if (const auto* session = m_model.selected(); session && m_terminal_focused)
            m_errands.mark_seen(*session);
    }

    void note_agents() {
        for (const auto& agent : m_context.catalog().agents()) {
            if (find_program(agent.command, own_environment()))
                m_model.agents_on_path.push_back(agent.name);
        }
        m_context.config();
    }

    void draw_soon() { m_redraw.set_no_later_than(Clock::now()); }

    void draw() {
        m_redraw.cancel();
        if (!m_feed)
            return;
        if (m_handoff_over)
            end_handoff();
        if (m_handoff)
            m_handoff->redraw();
        else
            m_stage.draw();
        if (m_handoff || m_model.in<mode::InPane>())
            mark_selected_seen();
        m_feed->set_pane_size(arrange(m_model, m_display.size()).pane_size);
    }

    void ask_for_palette() {
        m_keyboard->ask_for_palette(m_display.raw_bytes());
        draw();
    }

    void share_palette() {
        m_stage.use_palette(m_keyboard->palette());
        if (m_handoff)
            m_handoff->viewer().use_palette(m_keyboard->palette());
    }

    void refuse_paste() {
        if (m_handoff)
            return m_handoff->show_hint(oversized_paste_message);
        m_model.fail(oversized_paste_message);
        draw();
    }

    void handle(Events events) {
        for (const auto& event : events) {
            const auto* focus = std::get_if<vt::FocusEvent>(&event);
            m_terminal_focused = !focus || focus->gained;
        }
        while (!events.empty() && !m_quit) {
            if (m_release.pending())
                return void(m_held.insert(m_held.end(), events.begin(), events.end()));
            if (m_handoff_over || m_redraw.pending())
                draw();
            if (m_handoff)
                events = m_handoff->handle(events);
            else if (m_model.in<mode::InPane>())
                events = type_in_pane(events);
            else
                events = browse(events);
        }
        mark_selected_seen();
        if (m_redraw.pending())
            draw();
    }

    // Each of these returns the events that it left.
    Events type_in_pane(Events events) {
        auto& viewer = *m_stage.selected_pane()->viewer();
        for (; !events.empty() && m_model.in<mode::InPane>(); events = events.subspan(1)) {
            const auto& event = events.front();
            if (const auto* mouse = std::get_if<vt::MouseEvent>(&event)) {
                point_in_pane(viewer, *mouse);
            } else if (event == vt::InputEvent(way_back)) {
                m_model.mode = mode::Browsing();
                draw_soon();
            } else {
                if (!std::holds_alternative<vt::FocusEvent>(event) &&
                    (viewer.viewport().scrolled() || m_model.message)) {
                    m_model.message.reset();
                    scroll(viewer, all_lines);
                }
                viewer.add_input(event);
            }
        }
        viewer.send_input();
        return events;
    }

    Events browse(Events events) {
        if (const auto* key = std::get_if<vt::KeyEvent>(&events.front())) {
            if (const auto order = m_model.press(*key)) {
                if (const auto failure = attempt([&] { carry_out(*order); }))
                    m_model.fail(failure->what());
            }
            draw_soon();
        } else if (const auto* paste = std::get_if<vt::PasteEvent>(&events.front())) {
            m_model.paste(paste->text);
            draw_soon();
        } else if (const auto* mouse = std::get_if<vt::MouseEvent>(&events.front());
                   mouse && m_model.in<mode::Browsing>()) {
            point(*mouse);
        }
        return events.subspan(1);
    }

    static int wheel_lines(const vt::MouseEvent& mouse) {
        if (mouse.button == vt::MouseButton::wheel_up)
            return -lines_per_wheel_step;
        return mouse.button == vt::MouseButton::wheel_down ? lines_per_wheel_step : 0;
    }

    void point_in_pane(Viewer& viewer, vt::MouseEvent mouse) {
        const bool inside = viewer.viewport().area().contains(mouse.position);
        const bool for_program = viewer.mouse_tracking() != vt::MouseTracking::off || viewer.on_alternate_screen();
        if (!inside && mouse.action == vt::MouseAction::press) {
            if (wheel_lines(mouse) == 0) {
                m_model.mode = mode::Browsing();
                point(mouse);
            }
        } else if (for_program) {
            mouse.position = viewer.viewport().to_screen(mouse.position);
            viewer.add_input(mouse);
        } else if (const int lines = wheel_lines(mouse)) {
            scroll(viewer, lines);
        }
    }

    void point(const vt::MouseEvent& mouse) {
        if (mouse.action != vt::MouseAction::press)
            return;
        const int lines = wheel_lines(mouse);
        const auto arrangement = arrange(m_model, m_display.size());
        draw_soon();
        for (const auto& row : arrangement.rows) {
            if (row.session && lines == 0 && row.area.contains(mouse.position))
                m_model.select(row.session->id);
        }
        for (const auto& tile : arrangement.tiles) {
            auto* pane = m_stage.pane_of(tile.session_id);
            if (!pane || !tile.frame.contains(mouse.position))
                continue;
            if (lines == 0)
                m_model.select(tile.session_id);
            if (lines == 0 && pane->viewer() && pane->viewer()->live())
                m_model.mode = mode::InPane();
            else if (pane->viewer())
                scroll(*pane->viewer(), lines);
        }
    }

    void scroll(Viewer& viewer, int lines) {
        viewer.scroll(lines);
        draw_soon();
    }

    void scroll_selected(int lines) {
        if (auto* pane = m_stage.selected_pane(); pane && pane->viewer())
            scroll(*pane->viewer(), lines);
    }

    void carry_out(const Order& order) {
        const auto pane_size = m_stage.arrangement().pane_size;
        const int page = std::max(1, pane_size.rows - 1);
        switch (order.action) {
        case Action::create: return order.choice.empty() ? m_errands.offer_profiles() : create(order.choice);
        case Action::layout: return order.choice.empty() ? m_errands.offer_layouts() : m_errands.lay_out(order.choice);
        case Action::split:
        case Action::use_pane:
        case Action::hand_off: return open(order.action, *order.session);
        case Action::archive:
        case Action::remove: return m_errands.end(order.action, *order.session);
        case Action::resume: return m_errands.resume(*order.session);
        case Action::input: return m_errands.send(*order.session, order.choice);
        case Action::interrupt: return m_errands.ask_gate(*order.session, "interrupt");
        case Action::answer: return m_errands.ask_gate(*order.session, order.choice, order.arguments);
        case Action::page_up: return scroll_selected(-page);
        case Action::page_down: return scroll_selected(page);
        case Action::top: return scroll_selected(-all_lines);
        case Action::bottom: return scroll_selected(all_lines);
        case Action::suspend: return m_display.suspend();
        case Action::quit: m_quit = true; break;
        default: break;
        }
    }

    // Keys typed ahead are meant for the new session, so they wait the few milliseconds that it takes to start.
    void create(const std::string& profile) {
        m_release.set(after(1s));
        m_errands.create(profile, m_stage.arrangement().pane_size, m_keyboard->palette(),
                         [this] { m_release.set(Clock::now()); });
    }

    void release_input() { handle(std::exchange(m_held, {})); }

    void open(Action action, const SessionInfo& session) {
        if (session.origin != protocol::Origin::hosted || (action == Action::split && !m_plain_terminal))
            return m_errands.show_in_pane(session, m_display.size());
        const auto* pane = m_stage.selected_pane();
        const bool too_narrow = m_stage.arrangement().pane_size.columns < protocol::smallest_unseated.columns;
        if (action == Action::hand_off || (action == Action::split && too_narrow) || !pane)
            return hand_off(session);
        m_model.mode = mode::InPane();
    }

    void hand_off(const SessionInfo& session) {
        const auto on_done = [this] {
            m_handoff_over = true;
            draw_soon();
        };
        m_handoff.emplace(m_display, m_context.home(), session, FullView::Options{.hint = "Ctrl-Q goes back to muntin"},
                          on_done);
        m_handoff->viewer().use_palette(m_keyboard->palette());
        m_handoff_over = !m_handoff->viewer().live();
        m_stage.clear();
    }

    void end_handoff() {
        m_handoff.reset();
        m_handoff_over = false;
        m_display.leave_main_screen(Display::Leave::blank);
        m_display.set_title(std::nullopt);
    }

    client::Context& m_context;
    Model m_model;
    // Known to be in no multiplexer.
    bool m_plain_terminal = false;
    // As far as we know: not every terminal tells.
    bool m_terminal_focused = true;
    bool m_quit = false;
    Timer m_redraw;
    Timer m_release;
    std::vector<vt::InputEvent> m_held;
    Display m_display;
    Stage m_stage;
    std::optional<FullView> m_handoff;
    bool m_handoff_over = false;
    Errands m_errands;
    std::optional<SessionFeed> m_feed;
    std::optional<Keyboard> m_keyboard;
};

} // namespace

void run_dashboard(client::Context& context, const DashboardOptions& options) {
    Dashboard(context, options).run();
}

} // namespace muntin::ui
