#pragma once

#include "runtime/sessions/sessions.hpp"

#include <set>

namespace muntin::runtime {

// Clears up after wrapped sessions. A program in a container outlives the client that started it, however that ends.
class Containers {
public:
    explicit Containers(Sessions& sessions);

    // For a session that has ended. Returns what went wrong, if anything did.
    std::optional<std::string> await_cleared(Session& session);

    // Waits for this "down" command if it is running, and keeps it from running until a session that has it starts.
    void hold(const std::vector<std::string>& down);
    void release(const std::vector<std::string>& down);

private:
    struct Known {
        // The wrapper's own, which says how to reach the container. It is never written down.
        Environment environment;
        bool clearing = false;
        bool swept = false;
        std::optional<std::string> problem;
    };

    void look();
    void clear(Session& session, Known& known);

    Sessions& m_sessions;
    std::map<std::weak_ptr<Session>, Known, std::owner_less<>> m_known;
    // Each lapses, in case its client never starts the session.
    std::multimap<std::vector<std::string>, Deadline> m_holds;
    std::multiset<std::vector<std::string>> m_going_down;
    Condition m_went_down;
    TaskGroup m_tasks;
};

} // namespace muntin::runtime
