#include "ui/dashboard/modes/history_mode.hpp"

#include "base/format.hpp"
#include "client/landing/task_site.hpp"
#include "client/resume.hpp"
#include "protocol/operations/viewing.hpp"
#include "ui/dashboard/app.hpp"
#include "ui/dashboard/views.hpp"

namespace muntin::ui {
namespace {

// Nobody scrolls further, and the search can stop there.
constexpr int most_matches_listed = 500;

Task search_in_background(App& app, HistoryMode& mode, const client::HistoryQuery& query) {
    return Task([&app, &mode, query] {
        std::vector<std::string> problems;
        const auto failure = attempt([&] {
            problems = client::search_history(app.context, query, [&](const op::PastWork& work) {
                mode.add(work);
                app.draw_soon();
                return true;
            });
        });
        mode.finish(failure ? failure->what() : problems.empty() ? "" : problems.front());
        app.draw_soon();
    });
}

void take_up_in_background(App& app, const op::PastWork& work) {
    app.in_background([&app, work] {
        auto& context = app.context;
        if (const auto owner = work.session_id ? client::session_named(context, work.session_id->text) : std::nullopt;
            owner && client::is_in_trash(*owner))
            return restore_task(app, owner->target());
        if (work.conversation_id && !work.live)
            return app.model.add_started(client::take_up_conversation(context, *work.conversation_id));
        const auto session = app.call(op::Find{work.session_id.value_or(protocol::SessionId()).text});
        app.model.add_started(session.live() ? session : client::resume_session(context, session));
    });
}

} // namespace

HistoryMode::HistoryMode(std::vector<std::string> remotes, Search search, TakeUp take_up)
    : m_machines(std::move(remotes)), m_search(std::move(search)), m_take_up(std::move(take_up)) {
    m_machines.insert(m_machines.begin(), "");
}

client::HistoryQuery HistoryMode::query() const {
    return {std::string(trimmed(m_line.text())), m_machines[m_machine], most_matches_listed};
}

void HistoryMode::follow_query() {
    if (m_searched == query())
        return;
    m_searched = query();
    m_searching = {};
    m_found.clear();
    m_outcome.reset();
    m_current = 0;
    m_searching = m_search(*this, *m_searched);
}

KeyMeaning HistoryMode::choosing(Model& model) const {
    if (m_found.empty() || m_searched != query())
        return {KeyEffect::text, [] {}};
    // This starts an agent, so the Enter that ends a sentence must not do it.
    return {KeyEffect::send_answer, [&model, take_up = m_take_up, work = m_found[m_current]] {
                model.request({"take_up",
                               [take_up, work](App& app, const Intent&) { take_up(app, work); },
                               {},
                               work.conversation_id.value_or("")});
                model.leave_mode();
            }};
}

KeyMeaning HistoryMode::meaning_of(Model& model, vt::KeyEvent key) {
    const auto moving = [this](int step) -> KeyMeaning {
        const int last = std::max(0, static_cast<int>(m_found.size()) - 1);
        return {KeyEffect::move, [this, place = std::clamp(m_current + step, 0, last)] { m_current = place; }};
    };
    if (cancels(key))
        return model.leaving();
    if (key == enter_key)
        return choosing(model);
    if (key.code == vt::key::up || key.code == vt::key::down)
        return moving(key.code == vt::key::up ? -1 : 1);
    if (key.code == vt::key::page_up || key.code == vt::key::page_down)
        return moving(key.code == vt::key::page_up ? -m_view.visible_rows : m_view.visible_rows);
    if (key == tab_key)
        return {KeyEffect::text, [this] { m_machine = (m_machine + 1) % m_machines.size(); }};
    return {KeyEffect::text, [this, key] { m_line.press(key); }};
}

Hints HistoryMode::hints(const Model&) const {
    Hints all{{"↑↓", "move"}};
    if (m_machines.size() > 1)
        all.push_back(hint_for(tab_key, "next machine"));
    if (!m_found.empty())
        all.push_back(hint_for(enter_key, m_found[m_current].live ? "go to it" : "resume"));
    all.push_back(hint_for(escape_key, "close"));
    return all;
}

std::string HistoryMode::progress() const {
    if (!m_outcome)
        return "searching…";
    if (m_found.empty())
        return m_searched->words.empty() ? "no agent has stored a conversation yet"
                                         : "no conversation has all those words";
    return m_found.size() < most_matches_listed ? formatted("{} found, newest first", m_found.size())
                                                : formatted("the newest {}; add a word for older ones", m_found.size());
}

void HistoryMode::draw(Frame& frame) {
    // A paste changes the line without a key.
    follow_query();
    constexpr int widest = 130;
    constexpr std::string_view label = "Search ❯ ";
    const auto& machine = m_machines[m_machine];
    const auto area =
        draw_popup(frame, {widest, frame.screen.rows}, machine.empty() ? "History" : "History on " + machine, true);
    if (area.size.rows < 1)
        return;
    auto& surface = frame.surface;
    const int used = surface.write(area.origin, area.size.columns, label, {.role = Role::keys, .bold = true});
    const auto cursor =
        draw_editor(surface, {{area.origin.column + used, area.origin.row}, {area.size.columns - used, 1}}, m_line);
    if (area.contains(cursor))
        frame.cursor = cursor;
    if (area.size.rows < 2)
        return;
    const bool failed = m_outcome && !m_outcome->empty();
    surface.write({area.origin.column, area.origin.row + 1}, area.size.columns, failed ? *m_outcome : progress(),
                  failed ? Look{.role = Role::failed} : Look{.dim = true});
    draw_matches(frame, {{area.origin.column, area.origin.row + 2}, {area.size.columns, area.size.rows - 2}});
}

void HistoryMode::draw_matches(Frame& frame, Rect area) {
    auto& surface = frame.surface;
    const int height = m_searched->words.empty() ? 2 : 3;
    m_view.visible_rows = std::max(1, area.size.rows / height);
    m_view.first_row = std::clamp(m_view.first_row, std::max(0, m_current + 1 - m_view.visible_rows), m_current);
    const int end = std::min(static_cast<int>(m_found.size()), m_view.first_row + m_view.visible_rows);
    for (int index = m_view.first_row; index < end; ++index) {
        const auto& work = m_found[index];
        const bool current = index == m_current;
        const int top = area.origin.row + (index - m_view.first_row) * height;
        const auto write = [&](int line, const std::string& text, Look look) {
            if (line < height && top + line < area.bottom())
                surface.write({area.origin.column, top + line}, area.size.columns, text, look);
        };
        if (current && top < area.bottom())
            surface.fill({{area.origin.column, top}, {area.size.columns, 1}}, " ", {.inverse = true});
        write(0, (current ? "▸ " : "  ") + (work.title.empty() ? "(no title)" : work.title.printable_line()),
              {.bold = true, .inverse = current});
        write(1, formatted("  {} · {}", client::time_of(work), client::place_of(work)), {.dim = true});
        if (work.excerpt != work.title)
            write(2, "  " + work.excerpt.printable_line(), {});
        const vt::KeyEvent step{index < m_current ? vt::key::up : vt::key::down};
        surface.add_button({{{area.origin.column, top}, {area.size.columns, height}},
                            current ? std::vector{enter_key} : std::vector(std::abs(index - m_current), step)});
    }
}

void open_history(App& app, const Intent&) {
    std::vector<std::string> remotes;
    for (const auto& remote : app.context.config().remotes)
        remotes.push_back(remote.name);
    app.model.enter_mode(std::make_shared<HistoryMode>(
        std::move(remotes), std::bind_front(search_in_background, std::ref(app)), take_up_in_background));
}

} // namespace muntin::ui
