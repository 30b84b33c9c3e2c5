#include "ui/dashboard/app.hpp"

#include "base/at_once.hpp"
#include "base/editor.hpp"
#include "base/log.hpp"
#include "protocol/delivery.hpp"
#include "ui/appearance.hpp"

namespace muntin::ui {

App::~App() {
    if (m_finisher && exit == Exit::quit)
        m_finisher->hand_over();
}

void App::fail(std::string cause) {
    model.fail(std::move(cause));
    draw_soon();
}

void App::guarded(const Callback& work) {
    if (const auto failure = attempt(work))
        model.fail(failure->what());
    draw_soon();
}

void App::in_background(Callback work) {
    m_tasks.start([this, work = std::move(work)] { guarded(work); });
}

void App::in_background_alone(Callback work) {
    m_tasks.start([this, work = std::move(work)] {
        m_alone_done.wait_until([this] { return !m_alone_running; });
        m_alone_running = true;
        guarded(work);
        m_alone_running = false;
        m_alone_done.notify();
    });
}

void App::see_through(const std::vector<std::string>& words, const Callback& work) {
    const auto entry = m_unfinished.insert(m_unfinished.end(), shell_line(context.command(words)));
    const auto failure = attempt([&] {
        renew_finisher();
        work();
    });
    m_unfinished.erase(entry);
    best_effort("renew the finisher of the dashboard's work", [this] { renew_finisher(); });
    if (failure)
        throw Error(*failure);
}

// One finisher runs all the commands in turn, since tasks must land in the order that was asked for.
void App::renew_finisher() {
    // The old one goes even if no new one can be made, as it may hold work that has ended.
    const auto old = std::move(m_finisher);
    if (!m_unfinished.empty())
        m_finisher = std::make_unique<Standby>("muntin-finisher", R"(for line; do eval "$line"; done)",
                                               std::vector(m_unfinished.begin(), m_unfinished.end()));
}

void App::for_each(std::vector<protocol::SessionInfo> sessions,
                   std::function<std::string(const protocol::SessionInfo&)> work, const std::string& progress) {
    if (!progress.empty())
        model.message = {progress};
    in_background([this, sessions = std::move(sessions), work = std::move(work), progress] {
        std::vector<std::string> failures;
        std::vector<std::string> remarks;
        for_all_at_once(sessions, [&](const protocol::SessionInfo& session) {
            std::string text;
            const auto failure = attempt([&] { text = work(session); });
            if (failure)
                text = failure->what();
            if (!text.empty())
                (failure ? failures : remarks)
                    .push_back(sessions.size() == 1 || contains(text, session.name) ? text
                                                                                    : session.name + ": " + text);
        });
        // Failures come first, since the end of a long message is cut.
        remarks.insert(remarks.begin(), failures.begin(), failures.end());
        if (!remarks.empty())
            model.message = {join(remarks, "; "), !failures.empty()};
        else if (model.message && model.message->text == progress)
            model.message.reset();
    });
}

void App::apply_config() {
    auto [keys, colors] = appearance_of(context.config());
    model.keys = std::move(keys);
    compositor.use_colors(colors);
    if (const auto notices = context.notices(); !notices.empty())
        model.message = {notices.front()};
}

void App::lend_terminal(const Callback& program) {
    drops_typed_ahead = true;
    // The panes let go of their sessions' sizes, and a proposal has to be seen anew afterwards.
    compositor.clear();
    display.lend(program);
}

void App::edit_file(const Path& file) {
    lend_terminal([&] { run_editor(file); });
}

void App::begin_handoff(const protocol::SessionInfo& session) {
    handoff.emplace(display, context.home(), session,
                    FullView::Options{.hint = key_label(model.keys.detach_key) + " goes back to muntin",
                                      .detach_key = model.keys.detach_key},
                    [this] {
                        m_handoff_over = true;
                        draw_soon();
                    });
    handoff->viewer().use_palette(compositor.palette());
    model.note_hand_over(session);
    m_handoff_name = session.name;
    m_handoff_over = !handoff->viewer().live();
    compositor.clear();
}

void App::settle_handoff() {
    if (!handoff || !m_handoff_over)
        return;
    if (!handoff->viewer().live())
        model.lock(m_handoff_name + " has gone");
    end_handoff();
}

void App::end_handoff() {
    handoff.reset();
    display.leave_main_screen(Display::Leave::blank);
    display.set_title(std::nullopt);
}

void call_gate(App& app, const Intent& intent) {
    app.in_background([&app, intent] {
        const auto result = app.context.runtime().call(protocol::operation_named(intent.name), intent.request);
        protocol::from_json<protocol::Delivery>(result).check();
    });
}

} // namespace muntin::ui
