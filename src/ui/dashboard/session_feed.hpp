#pragma once

#include "client/context.hpp"
#include "protocol/session_info.hpp"

namespace muntin::ui {

// Keeps the dashboard told of the sessions, and the runtime told of the dashboard's pane, across restarts of either
// the runtime or a multiplexer. Nothing here keeps the caller waiting.
class SessionFeed {
public:
    struct Fleet {
        std::vector<protocol::SessionInfo> sessions;
        std::optional<int> max_live;
        // Those that were told of, and are over.
        std::vector<std::string> past_problems;
    };

    struct Handlers {
        std::function<void(Fleet)> on_fleet;
        // Once for each problem, for as long as it lasts.
        std::function<void(const std::string&)> on_problem;
        // With its name, or nothing in a plain terminal.
        std::function<void(std::string)> on_multiplexer;
    };

    SessionFeed(client::Context& context, Handlers handlers);

    // The size for sessions that are out of sight.
    void set_pane_size(Size size);
    // Another dashboard may have set its own since.
    void reassert_pane_size();

private:
    void find_servers();
    void watch(const json::value& servers);
    void receive(const json::value& event);
    void report_sizes();

    client::Context& m_context;
    Handlers m_handlers;
    std::vector<std::string> m_problems;
    Size m_pane_size;
    Size m_reported_size;
    Condition m_size_changed;
    Task m_watcher;
    Task m_finder;
    Task m_reporter;
};

} // namespace muntin::ui
