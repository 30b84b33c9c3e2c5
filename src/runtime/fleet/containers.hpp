#pragma once

#include "runtime/sessions.hpp"

namespace muntin::runtime {

// Clears up after wrapped sessions. A program in a container outlives the client that started it, however that ends.
class Containers {
public:
    explicit Containers(Sessions& sessions);

    // For a session that has ended. Returns what went wrong, if anything did.
    std::optional<std::string> await_cleared(Session& session);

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
    TaskGroup m_tasks;
};

} // namespace muntin::runtime
