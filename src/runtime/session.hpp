#pragma once

#include "runtime/host_link.hpp"
#include "runtime/pane_link.hpp"
#include "runtime/store.hpp"

namespace muntin::runtime {

struct Session {
    SessionRecord record;
    protocol::Origin origin = protocol::Origin::hosted;
    std::unique_ptr<Link> link;
    // The pane that it is in, or that one of its viewers is in.
    std::optional<adapters::PaneAddress> shown_in;
    bool focused = false;
    // Keeps an adopted session's server polled.
    ServerWatch::Interest interest;

    // Null for the other kind.
    HostLink* host() const { return dynamic_cast<HostLink*>(link.get()); }
    PaneLink* pane() const { return dynamic_cast<PaneLink*>(link.get()); }

    protocol::SessionInfo info() const;
};

// Whoever waits holds one, since a session can be removed meanwhile.
using SessionRef = std::shared_ptr<Session>;

} // namespace muntin::runtime
