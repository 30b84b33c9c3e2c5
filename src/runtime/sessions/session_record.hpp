#pragma once

#include "agents/report.hpp"
#include "protocol/launch.hpp"
#include "runtime/sessions/life_cycle.hpp"

namespace muntin::agents {
BOOST_DESCRIBE_STRUCT(Conversation, (), (id, file))
BOOST_DESCRIBE_STRUCT(Quota, (), (window, used_percent, resets_at))
BOOST_DESCRIBE_STRUCT(Usage, (), (model, cost_usd, context_percent, quota))
} // namespace muntin::agents

template <>
const muntin::protocol::Shape muntin::protocol::ShapeOf<muntin::runtime::LifeCycle>::shape;

namespace muntin::runtime {

using protocol::RunId;
using protocol::SessionId;

// What is kept of a session when no runtime is running. It never holds the environment.
struct SessionRecord : protocol::LaunchSpec {
    SessionId session_id;
    // The name that it had in format 1. Programs from then have no MUNTIN_SESSION_ID, and know it only by this.
    std::optional<std::string> format_1_name;
    // The bridge has given way to the agent's own interface.
    bool fell_back = false;
    bool started_by_agent = false;
    // Only for a session that muntin did not start.
    std::optional<adapters::PaneAddress> pane;

    LifeCycle life;
    // When the usage limit that it ran into should end, in seconds since 1970.
    std::optional<std::int64_t> limited_until;

    // It took the place of an ended session, and so has a past even while it is queued.
    bool resumed = false;
    // Its agent was at work when it was last seen.
    bool mid_turn = false;
    int turns = 0;
    // The run before this one was interrupted in the middle of a turn, and no turn has started since.
    bool cut_off = false;
    // A prompt that did not reach the agent after its sender had gone, and why. The next prompt or turn clears both.
    std::string unsent_prompt;
    std::optional<std::string> why_unsent;
    int unread = 0;
    AgentText title;
    // The work that the title names has landed, so the next prompt gives a new one.
    bool title_has_landed = false;
    // The last state that it settled in, and since when, in seconds since 1970.
    std::optional<protocol::State> settled_state;
    std::optional<std::int64_t> state_since;
    // An answer was sent to a dialog that has not been seen to go, so no rule may answer that one again.
    bool answer_unconfirmed = false;
    std::optional<protocol::PullRequest> pull_request;
    agents::Conversation conversation;
    agents::Usage usage;
    // How the project's check went, which holds only for these files.
    std::optional<protocol::CheckState> check;
    std::string checked_tree;
    // What the agent has spent and no longer counts, since it starts again from nothing after a /clear or a crash.
    double earlier_cost_usd = 0;

    void forget_unsent() {
        unsent_prompt.clear();
        why_unsent.reset();
    }

    // A session that was started by its command shares the usage limit of the profile that is named after its agent.
    std::string limit_group() const { return profile.value_or(agent.value_or("")); }
};
BOOST_DESCRIBE_STRUCT(SessionRecord, (protocol::LaunchSpec),
                      (session_id, format_1_name, fell_back, started_by_agent, pane, life, limited_until, resumed,
                       mid_turn, turns, cut_off, unsent_prompt, why_unsent, unread, title, title_has_landed,
                       settled_state, state_since, answer_unconfirmed, conversation, usage, earlier_cost_usd, check,
                       checked_tree, pull_request))

// Reads a record of any format. A field that is absent has its default, so adding one needs no migration.
SessionRecord record_from(const json::value& value);

} // namespace muntin::runtime
