#pragma once

#include "runtime/watching/supervisor.hpp"

namespace muntin::runtime {

// Ties sessions to the panes of the user's multiplexers: marks those that are shown in one, follows the adopted
// ones, and finds agents in the rest.
class Panes {
public:
    Panes(Store& store, Sessions& sessions);

    // Takes up the stored servers and adopted sessions again.
    void restore();

    std::shared_ptr<ServerWatch> watch(const adapters::Server& server);

    // Asks again about the panes that sessions are in, without waiting long for a server that does not answer.
    void refresh_shown(const std::vector<SessionRef>& sessions);

    struct Shown {
        adapters::PaneAddress address;
        bool focused = false;
    };
    // The pane that has one of these terminals, as its server was last listed.
    std::optional<Shown> pane_with(const std::vector<std::string>& ttys) const;
    // A viewer has come or gone.
    void look_for_viewers();

    // The session that is in this pane or shown there; one is made up for a pane that has none.
    SessionRef session_in(const adapters::PaneAddress& address);
    // A pane that was only found is not forgotten while any copy of the result exists, unless it closes.
    static SessionRef borrow(const SessionRef& session);
    // `on_added` runs while both sessions exist.
    SessionRef adopt(const SessionRef& found, std::optional<std::string> name,
                     const std::function<void(const Session&)>& on_added);

private:
    using Outcome = ServerWatch::Outcome;

    Outcome on_listed(ServerWatch& watch);
    void mark_viewers(const ServerWatch& watch);
    void follow_foregrounds(ServerWatch& watch);
    Outcome capture(ServerWatch& watch);
    static void show(Session& session, std::optional<adapters::PaneAddress> address, bool focused);
    void follow(Session& session, const adapters::Pane& pane, const std::vector<ProcessInfo>& foreground);
    void place(Session& session, const adapters::PaneAddress& address, Placement& placement);
    SessionRef add_found(const adapters::Server& server, const adapters::Pane& pane);
    SessionRef occupant(const adapters::PaneAddress& address) const;
    std::vector<SessionRef> linked_to(const ServerWatch& watch) const;

    Store& m_store;
    Sessions& m_sessions;
    std::vector<std::shared_ptr<ServerWatch>> m_watches;
};

} // namespace muntin::runtime
