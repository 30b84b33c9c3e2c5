#include "base/format.hpp"
#include "client/check.hpp"
#include "client/program_output.hpp"
#include "ui/dashboard/app.hpp"
#include "ui/dashboard/views.hpp"

#include <deque>

namespace muntin::ui {

// A check that this dashboard has started.
struct CheckRun {
    protocol::SessionInfo session;
    // The last lines that it has printed.
    std::deque<std::string> lines;
    std::optional<client::CheckResult> result;
    // It has ended with no result if it could not be run.
    bool ended = false;

    bool failed() const { return result && !result->passed(); }
};

namespace {

constexpr std::size_t most_check_lines = 500;

std::shared_ptr<CheckRun> start_check(App& app, const protocol::SessionInfo& session);

// Shows the output as it comes. The check goes on when this is closed.
class CheckMode : public Mode {
public:
    explicit CheckMode(std::shared_ptr<CheckRun> run) : m_run(std::move(run)) {}

    bool shows(const CheckRun& run) const { return m_run.get() == &run; }

    KeyMeaning meaning_of(Model& model, vt::KeyEvent key) override {
        const auto name = model.keys.name_for(key);
        if (key == enter_key && can_send())
            return {KeyEffect::act, [this, &model] {
                        model.request({action::check, [run = m_run](App& app, const Intent&) { send(app, run); }});
                        model.leave_mode();
                    }};
        if (name == action::check && m_run->ended)
            return {KeyEffect::act, [this, &model] {
                        model.request({action::check, [this](App& app, const Intent&) {
                                           m_run = start_check(app, m_run->session);
                                           m_follows_end = true;
                                       }});
                    }};
        if (cancels(key) || name == action::quit || (key == enter_key && m_run->ended))
            return model.leaving();
        if (!Scroll().follow(name))
            return {KeyEffect::none, [] {}};
        return {KeyEffect::move, [this, name] { scroll()->follow(name); }};
    }

    Hints hints(const Model& model) const override {
        Hints all{hint_for(escape_key, m_run->ended ? "close" : "close; it goes on")};
        if (m_run->ended)
            all.insert(all.begin(), model.keys.hint(action::check, "run again"));
        if (can_send())
            all.insert(all.begin(), hint_for(enter_key, "send to the agent"));
        return all;
    }

    void draw(Frame& frame) override {
        const Size wanted{std::min(120, frame.screen.columns - 8), std::max(2, frame.screen.rows - 7)};
        const auto area = draw_popup(frame, wanted, "Check · " + m_run->session.name);
        std::vector<std::string_view> rows;
        for (const auto& line : m_run->lines) {
            const auto wrapped = wrap_line(line, std::max(2, area.size.columns), Breaks::anywhere);
            wrapped.empty() ? void(rows.emplace_back()) : void(rows.insert(rows.end(), wrapped.begin(), wrapped.end()));
        }
        m_scroll.visible_rows = std::max(1, area.size.rows - 1);
        const int last = std::max(0, static_cast<int>(rows.size()) - m_scroll.visible_rows);
        m_scroll.first_row = m_follows_end ? last : std::clamp(m_scroll.first_row, 0, last);
        m_follows_end = m_scroll.first_row == last;
        auto at = area.origin;
        for (std::size_t row = m_scroll.first_row; row < rows.size() && at.row < area.bottom() - 1; ++row, ++at.row)
            frame.surface.write(at, area.size.columns, rows[row]);

        const auto& result = m_run->result;
        const auto verdict = !result ? "running…" : (result->passed() ? "✓ " : "✕ ") + client::verdict_of(*result);
        const auto role = !result ? Role::busy : result->passed() ? Role::live : Role::failed;
        frame.surface.write({area.origin.column, area.bottom() - 1}, area.size.columns, verdict,
                            {.role = role, .bold = true});
    }

    Scroll* scroll() override {
        m_follows_end = false;
        return &m_scroll;
    }

private:
    bool can_send() const { return m_run->failed() && m_run->session.agent; }

    static void send(App& app, const std::shared_ptr<CheckRun>& run) {
        app.in_background([&app, run] {
            client::send_failure(app.context, run->session, run->result.value());
            app.model.message = {formatted("{} has been asked to fix it", run->session.name)};
        });
    }

    std::shared_ptr<CheckRun> m_run;
    Scroll m_scroll;
    bool m_follows_end = true;
};

void follow_check(App& app, CheckRun& run) {
    client::PlainOutput output;
    const auto show = [&](std::string_view bytes) {
        const auto text = output.take(bytes);
        for (const auto line : lines_of(text))
            run.lines.emplace_back(line);
        while (run.lines.size() > most_check_lines)
            run.lines.pop_front();
        app.draw_soon();
    };
    const auto failure = attempt([&] { run.result = client::required_check(app.context, run.session, show); });
    show(output.ends_line() ? "" : "\n");
    run.ended = true;
    auto& model = app.model;
    const auto* mode = model.mode_as<CheckMode>();
    const bool in_sight = mode && mode->shows(run);
    // Its keys did nothing while the check ran, so none of them can have been meant for something else.
    if (failure && in_sight)
        model.leave_mode();
    if (failure)
        model.fail(formatted("{}: {}", run.session.name, failure->what()));
    else if (!in_sight && run.failed())
        model.fail(formatted("{}: {}; {} shows it", run.session.name, client::verdict_of(*run.result),
                             model.keys.label(action::check)));
}

std::shared_ptr<CheckRun> start_check(App& app, const protocol::SessionInfo& session) {
    std::erase_if(app.checks, [&](const auto& entry) { return entry.second->ended && !app.model.find(entry.first); });
    auto run = app.checks[session.id] = std::make_shared<CheckRun>(CheckRun{session});
    app.in_background([&app, run] {
        app.see_through({"check", run->session.target()}, [&] { follow_check(app, *run); });
    });
    return run;
}

} // namespace

void check_sessions(App& app, const Intent& intent) {
    const bool alone = intent.sessions.size() == 1;
    for (const auto& session : intent.sessions) {
        const auto earlier = app.checks.find(session.id);
        auto run = earlier == app.checks.end() ? nullptr : earlier->second;
        const bool still_failed = run && run->failed() && session.check == protocol::CheckState::failed;
        if (!run || (run->ended && !(still_failed && alone)))
            run = start_check(app, session);
        if (alone)
            app.model.enter_mode(std::make_shared<CheckMode>(std::move(run)));
    }
}

} // namespace muntin::ui
