#pragma once

#include "runtime/remotes/host_proxy.hpp"
#include "runtime/sessions/panes.hpp"

namespace muntin::runtime {

// Another machine as our clients see it: its sessions as they were last heard of, and the link that tells us.
class Machine {
public:
    struct Services {
        const protocol::Home& home;
        Sessions& sessions;
        Panes& panes;
        Notifications& notifications;
    };

    Machine(const Services& services, const Path& config_file, const config::Remote& spec);

    Remote& link() { return m_link; }
    const Translation& translation() const { return m_translation; }
    const Path& config_file() const { return m_config_file; }
    // For one that has left the config: ends its link, and forgets it.
    void retire();

    // With its archived sessions.
    std::vector<protocol::SessionInfo> sessions() const;
    // Those that scripts have filed there. None while it is out of reach.
    std::vector<protocol::Proposal> requests() const {
        return m_link.reachable() ? m_requests : decltype(m_requests)();
    }
    // Adds what is known only here: the terminals and the pane that show it. Returns that pane.
    std::optional<adapters::PaneAddress> mark_viewers(protocol::SessionInfo& session) const;
    // The link's problem, or else those that the remote has.
    std::vector<std::string> problems() const;

private:
    struct Row {
        protocol::SessionInfo session;
        std::unique_ptr<HostProxy> proxy;
    };

    bool take_snapshot(const json::value& snapshot);
    void take_sessions(const json::array& sessions);
    void notify_user(protocol::SessionInfo session);
    const Row* find(std::string_view id) const;

    Services m_services;
    Path m_config_file;
    Translation m_translation;
    Path m_rows_file;
    Remote m_link;
    std::vector<Row> m_rows;
    std::vector<protocol::Proposal> m_requests;
    std::vector<std::string> m_problems;
};

} // namespace muntin::runtime
