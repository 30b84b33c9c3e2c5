#pragma once

#include "agents/conversation.hpp"

namespace muntin::agents {

// The end of a stored conversation, by which a later reply is told from those that were there already.
// A loop can have the same prompt and the same reply turn after turn, so such turns are counted.
class ReplyMark {
public:
    // For a conversation that is not stored yet.
    ReplyMark() = default;
    ReplyMark(const Agent& agent, const Conversation& conversation);

    // The last thing in the conversation, if that is a reply and came after `before`.
    std::optional<AgentText> reply_since(const ReplyMark& before) const;
    // The same, for want of an earlier mark: if it answers this prompt.
    std::optional<AgentText> reply_to(std::string_view prompt) const;

private:
    std::optional<AgentText> final_reply() const;

    std::vector<Entry> m_last_turn;
    std::size_t m_repeats = 0;
};

} // namespace muntin::agents
