#include "ui/dashboard/session_feed.hpp"

#include "base/log.hpp"

#include <algorithm>

namespace muntin::ui {

using namespace std::chrono_literals;

SessionFeed::SessionFeed(App& app)
    : m_app(app), m_watcher([this] { watch({}); }), m_finder([this] { find_servers(); }),
      m_reporter([this] { report_sizes(); }) {}

void SessionFeed::set_pane_size(Size size) {
    if (std::exchange(m_pane_size, size) != size)
        m_size_changed.notify();
}

void SessionFeed::reassert_pane_size() {
    m_reported_size = {};
    m_size_changed.notify();
}

void SessionFeed::find_servers() {
    for (bool first = true;; first = false) {
        const auto failure = attempt([this] {
            const auto here = m_app.context.here();
            m_app.model.multiplexer = here ? here->server.kind : "";
            m_app.plain_terminal = !here;
            m_app.draw_soon();
            if (auto servers = m_app.context.servers_in_reach(); !servers.empty())
                m_watcher = Task([this, servers = std::move(servers)] { watch(servers); });
        });
        if (!failure)
            return;
        if (first)
            m_app.fail(failure->what());
        if (failure->code() != ExitCode::timed_out)
            return;
        Condition().wait(after(5s));
    }
}

void SessionFeed::watch(const protocol::Servers& servers) {
    // A runtime that merely ended is replaced without a word. Only failing to get another is worth telling.
    for (int failures = 0;; ++failures) {
        auto runtime = m_app.context.separate_connection();
        runtime.on_event([&](const json::value& event) {
            failures = 0;
            receive(protocol::from_json<op::Snapshot>(event));
        });
        const auto failure = attempt([&] {
            runtime.call(
                op::Watch{servers, std::filesystem::absolute(m_app.context.config_file()), false, m_app.model.numbers});
        });
        if (failures == 1)
            m_app.fail(failure.value().what());
        m_reported_size = {};
        Condition().wait(after(failures == 0 ? 100ms : 2s));
    }
}

void SessionFeed::receive(op::Snapshot snapshot) {
    const auto known = std::exchange(m_problems, snapshot.problems);
    auto& model = m_app.model;
    if (model.message &&
        std::ranges::count(known, model.message->text) > std::ranges::count(m_problems, model.message->text))
        model.message.reset();
    model.max_live = snapshot.max_live;
    model.numbers = std::move(snapshot.numbers);
    std::ranges::transform(snapshot.requests, std::back_inserter(snapshot.sessions), protocol::row_for);
    model.set_sessions(std::move(snapshot.sessions));
    for (const auto& problem : m_problems) {
        if (std::ranges::count(known, problem) == 0)
            model.fail(problem);
    }
    m_app.draw_soon();
    m_size_changed.notify();
}

void SessionFeed::report_sizes() {
    while (m_size_changed.wait_until([this] { return m_pane_size != m_reported_size; })) {
        m_reported_size = m_pane_size;
        // If this fails the runtime has gone, and watch has us try again with the next.
        best_effort("report the size of the pane",
                    [this] { m_app.context.runtime().call(op::SetIdleSize{m_reported_size}); });
    }
}

} // namespace muntin::ui
