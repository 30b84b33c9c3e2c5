#pragma once

#include "protocol/operations/viewing.hpp"
#include "ui/dashboard/app.hpp"

namespace muntin::ui {

// Keeps the dashboard told of the sessions, and the runtime told of the dashboard's pane, across restarts of either
// the runtime or a multiplexer. Nothing here keeps the caller waiting.
class SessionFeed {
public:
    explicit SessionFeed(App& app);

    // Sessions that are out of sight take this size.
    void set_pane_size(Size size);
    // Another dashboard may have set its own since.
    void reassert_pane_size();

private:
    void find_servers();
    void watch(const protocol::Servers& servers);
    void receive(op::Snapshot snapshot);
    void report_sizes();

    App& m_app;
    // Each problem is shown once, for as long as it lasts.
    std::vector<std::string> m_problems;
    Size m_pane_size;
    Size m_reported_size;
    Condition m_size_changed;
    Task m_watcher;
    Task m_finder;
    Task m_reporter;
};

} // namespace muntin::ui
