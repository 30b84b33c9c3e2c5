#include "ui/dashboard/shown_proposal.hpp"

#include <utility>

namespace muntin::ui {

void ShownProposal::note_listed(const std::vector<protocol::SessionInfo>& sessions, Deadline now) {
    auto before = std::exchange(m_listed, {});
    for (const auto& session : sessions) {
        if (session.dialog)
            m_listed.insert(*before.try_emplace(session.dialog->id, now).first);
    }
}

void ShownProposal::note_drawn(const protocol::Proposal* proposal, bool whole, Deadline now) {
    if (!proposal)
        m_sight = {};
    // A proposal that the user went to has not taken the place of another.
    else if (m_moved && proposal->id != m_sight.id)
        m_sight = {proposal->id, proposal->subject, m_listed.try_emplace(proposal->id, now).first->second, whole};
    // The end of a subject must be there for its own moment, or a double press would uncover and allow it.
    else if (m_sight.id != proposal->id || m_sight.subject != proposal->subject || (whole && !m_sight.whole))
        m_sight = {proposal->id, proposal->subject, now, whole};
    m_moved = false;
}

} // namespace muntin::ui
