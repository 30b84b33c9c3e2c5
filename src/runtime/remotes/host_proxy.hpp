#pragma once

#include "base/socket.hpp"
#include "runtime/remotes/remote.hpp"

namespace muntin::runtime {

// Stands in for a remote session's host, at the socket that a local one would have, so that a viewer needs to know
// nothing of remotes. Its viewers stay connected while the link is down: their keys are dropped, and the screen says
// so.
class HostProxy {
public:
    HostProxy(protocol::Home home, protocol::HostId id, Remote& remote, std::string remote_id,
              Callback on_ttys_changed);
    HostProxy(const HostProxy&) = delete;
    HostProxy& operator=(const HostProxy&) = delete;
    ~HostProxy();

    std::vector<std::string> viewer_ttys() const;

private:
    struct Viewer;
    void serve(Viewer& viewer);
    void pass_input(Viewer& viewer);
    void pass_output(Viewer& viewer);
    // False if the link was lost first.
    bool follow_host(Viewer& viewer);
    void fetch_saved_screen();

    protocol::Home m_home;
    protocol::HostId m_id;
    Remote& m_remote;
    std::string m_remote_id;
    Callback m_on_ttys_changed;
    std::vector<const Viewer*> m_viewers;
    TaskGroup m_tasks;
    Listener m_listener;
};

} // namespace muntin::runtime
