#pragma once

#include "agents/catalog.hpp"
#include "base/process_table.hpp"
#include "runtime/session.hpp"

namespace muntin::runtime {

// Every session, and the life of the hosted ones.
class Sessions {
public:
    Sessions(protocol::Home home, Store& store, const agents::Catalog& catalog);

    // Finds the hosts of the stored sessions again. Adopted ones are left without a link.
    void restore();

    // Oldest first.
    const std::vector<SessionRef>& all() const { return m_sessions; }
    SessionRef find(std::string_view name) const;
    // Hosted and adopted ones.
    std::size_t live_count() const;
    // The name itself if it is free, or else with the first free number after it.
    std::string free_name(std::string_view wanted) const;

    // Records the session, has its host start the program, and waits for that.
    SessionRef start(SessionRecord record, std::optional<Size> size);
    // Gives an ended session a new host. If its program cannot be started, the session stays as it was.
    SessionRef resume(const std::string& name, const protocol::HostId& host, std::optional<Size> size);
    // Records it too, unless it was only found.
    SessionRef add(Session session);
    void forget(const SessionRef& session);
    void update(Session& session);

    // Works out which agent, if any, the foreground processes of the session's terminal are.
    void recognise(Session& session, const std::vector<ProcessInfo>& foreground);
    const agents::Agent* agent_among(const std::vector<ProcessInfo>& processes) const;

    void rest_at(Size size);

    // Notified when anything that `status` prints may have changed.
    Condition& changed() { return m_changed; }
    void on_viewers_changed(std::function<void(Session&)> handler) { m_on_viewers_changed = std::move(handler); }

private:
    void launch(Session& session, std::optional<Size> size);
    void connect_host(Session& session, std::optional<Size> size);
    void delete_host_files(const std::string& id) const;
    void look_at_foreground(Session& session);

    protocol::Home m_home;
    Store& m_store;
    const agents::Catalog& m_catalog;
    std::vector<SessionRef> m_sessions;
    std::optional<Size> m_resting;
    Condition m_changed;
    std::function<void(Session&)> m_on_viewers_changed;
};

} // namespace muntin::runtime
