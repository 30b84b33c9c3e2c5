#pragma once

#include "base/loop.hpp"
#include "protocol/session_info.hpp"

#include <map>

namespace muntin::ui {

// Knows which proposal the user has in sight, and since when, so that a key answers nothing else.
class ShownProposal {
public:
    struct Sight {
        // The id is empty if no proposal is drawn.
        std::string id;
        AgentText subject;
        Deadline since;
        // The end of the subject is in sight.
        bool whole = false;

        bool operator==(const Sight&) const = default;
    };

    const Sight& sight() const { return m_sight; }
    // Each drawing reports these two, in this order. `proposal` is null if none was drawn.
    void note_listed(const std::vector<protocol::SessionInfo>& sessions, Deadline now);
    void note_drawn(const protocol::Proposal* proposal, bool whole, Deadline now = Clock::now());
    // The user has moved the selection.
    void note_move() { m_moved = true; }
    // A key that comes sooner after its proposal cannot have been meant for it.
    bool is_too_soon(Deadline key_time) const { return key_time < m_sight.since + std::chrono::milliseconds(300); }

private:
    Sight m_sight;
    // This holds when each proposal was first listed, by its id.
    std::map<std::string, Deadline> m_listed;
    bool m_moved = false;
};

} // namespace muntin::ui
