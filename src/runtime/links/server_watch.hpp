#pragma once

#include "adapters/multiplexer.hpp"
#include "base/error.hpp"
#include "base/task.hpp"

namespace muntin::runtime {

// Keeps the list of one multiplexer server's panes, by one call at a time and only while somebody needs it.
class ServerWatch {
public:
    enum class Outcome { unchanged, changed };

    enum class Urgency { watching, waiting };

    // Polling goes on for as long as a copy of this exists.
    using Interest = std::shared_ptr<const void>;

    // `on_listed` runs in this watch's own task, so it may wait. It also runs once when the server has gone.
    ServerWatch(const adapters::Server& server, std::function<Outcome(ServerWatch&)> on_listed);

    adapters::Multiplexer& multiplexer() const { return *m_multiplexer; }
    const adapters::Server& server() const { return m_multiplexer->server(); }
    const std::vector<adapters::Pane>& panes() const { return m_panes; }
    const adapters::Pane* find(const adapters::PaneId& id) const;
    // Why the last call failed.
    const std::optional<Error>& fault() const { return m_fault; }
    bool gone() const { return m_fault && m_fault->code() == ExitCode::no_such_target; }

    Interest take_interest(Urgency urgency = Urgency::watching);
    // Lists again at once, and polls quickly for a while.
    void poke();
    // Pokes, and waits for a listing that began after this call.
    void refresh(Deadline deadline = never);

    // The longest pause between two listings, once nothing is changing.
    void set_slowest_tick(Duration interval) { m_slowest_tick = interval; }

private:
    void poll();
    bool wanted() const { return !m_watchers.expired() || !m_waiters.expired(); }
    Outcome tick();

    std::unique_ptr<adapters::Multiplexer> m_multiplexer;
    std::function<Outcome(ServerWatch&)> m_on_listed;
    std::vector<adapters::Pane> m_panes;
    std::optional<Error> m_fault;
    std::weak_ptr<const void> m_watchers;
    std::weak_ptr<const void> m_waiters;
    Duration m_slowest_tick{};
    std::uint64_t m_requested = 0;
    std::uint64_t m_served = 0;
    Condition m_wanted;
    Condition m_listed;
    Task m_task;
};

} // namespace muntin::runtime
