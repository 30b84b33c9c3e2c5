#include "agents/reply_mark.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace muntin::agents {

ReplyMark::ReplyMark(const Agent& agent, const Conversation& conversation) {
    for (std::size_t wanted = 2; m_repeats == 0 || m_repeats * 2 == wanted; wanted *= 2) {
        const auto turns = read_transcript(agent, conversation, wanted);
        if (turns.empty())
            return;
        m_last_turn = turns.back().entries;
        const auto differs = [this](const Turn& turn) { return turn.entries != m_last_turn; };
        m_repeats = std::find_if(turns.rbegin(), turns.rend(), differs) - turns.rbegin();
    }
}

std::optional<AgentText> ReplyMark::reply_since(const ReplyMark& before) const {
    return m_last_turn != before.m_last_turn || m_repeats > before.m_repeats ? final_reply() : std::nullopt;
}

std::optional<AgentText> ReplyMark::reply_to(std::string_view prompt) const {
    const bool answers = !m_last_turn.empty() && m_last_turn.front().kind == Entry::Kind::prompt &&
                         contains(squeezed(m_last_turn.front().text.unescaped()), squeezed(prompt));
    return answers ? final_reply() : std::nullopt;
}

std::optional<AgentText> ReplyMark::final_reply() const {
    if (m_last_turn.empty() || m_last_turn.back().kind != Entry::Kind::reply)
        return std::nullopt;
    return m_last_turn.back().text;
}

} // namespace muntin::agents
