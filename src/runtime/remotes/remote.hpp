#pragma once

#include "runtime/remotes/ssh_link.hpp"
#include "runtime/remotes/translation.hpp"

namespace muntin::runtime {

// The link to one other machine. It is made when somebody uses it, made again whenever it is lost, and kept for as
// long as it is used or there is something to watch.
class Remote {
public:
    struct Handlers {
        // With each event of the remote's `watch`, untranslated. Returns whether there is anything to watch.
        std::function<bool(const json::value&)> on_snapshot;
        Callback on_change;
    };

    // Keeps the link up for as long as a copy exists.
    using Use = std::shared_ptr<const void>;

    // `memory` is a file for what the next runtime should know of a link that failed.
    Remote(config::Remote spec, Path memory, const Translation& translation, Handlers handlers);

    const config::Remote& spec() const { return m_spec; }
    bool reachable() const { return m_tunnel && !m_tunnel->ended() && m_heard; }
    // It has been reachable since it was last let go.
    bool was_reachable() const { return m_last_reached.has_value(); }
    // There is a link, or an attempt at one, or another will be made.
    bool active() const { return m_task.running(); }
    // One line that names the remote, unless it is reachable or has yet to be tried.
    std::optional<std::string> problem() const;
    std::string noise() const { return m_link ? m_link->noise() : ""; }

    Use use();
    // Ends it for good.
    void retire();
    // For the next attempt, which is made at once if this is another agent than the last one's.
    void offer_ssh_agent(const std::string& socket);

    // Waits for a first attempt that has only just begun, unless the remote is known to keep us waiting.
    void await_first_attempt();
    // Unless it is reachable, tries at once and waits for the outcome.
    void try_now(Deadline deadline = never);
    // False if the deadline came first, or the remote was retired.
    bool await_reachable(Deadline deadline);
    // Throws the problem, unless it is reachable.
    void require_reachable() const;

    // Only while it is reachable. `opening` is as in protocol/remote_link.hpp.
    std::unique_ptr<protocol::Substream> open(const json::object& opening);
    // The same, for an operation. Returns its result untranslated, or nothing if the link was lost. Throws its error.
    std::optional<json::value> call(const json::object& request, const std::function<void(json::value)>& on_event);

private:
    void keep_linked();
    void follow();
    void note_failure(const std::string& cause, bool denied);
    void remember() const;
    void plan_release();
    void release();

    config::Remote m_spec;
    Path m_memory;
    const Translation& m_translation;
    Handlers m_handlers;
    std::optional<std::string> m_agent_socket;
    std::optional<SshLink> m_link;
    protocol::Tunnel* m_tunnel = nullptr;
    bool m_heard = false;
    bool m_worth_watching = false;
    std::optional<std::string> m_fault;
    // An attempt outlasted the patience of a `list`, and none has succeeded since.
    bool m_slow = false;
    // In seconds since 1970, so that it means the same to the next runtime.
    std::int64_t m_denied_until = 0;
    bool m_hurried = false;
    bool m_retired = false;
    // Those that have come to an outcome since it was last let go.
    unsigned m_attempts = 0;
    Deadline m_began;
    Deadline m_last_used;
    std::optional<Deadline> m_last_reached;
    std::weak_ptr<const void> m_use;
    Condition m_changed;
    Timer m_release{[this] { release(); }};
    Task m_task;
};

} // namespace muntin::runtime
