#pragma once

#include "agents/report.hpp"
#include "protocol/launch.hpp"
#include "runtime/sessions/life_cycle.hpp"

namespace muntin::runtime {

// What is kept of a session when no runtime is running. It never holds the environment.
struct SessionRecord : protocol::LaunchSpec {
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
    int unread = 0;
    // An answer was sent to a dialog that has not been seen to go, so no rule may answer that one again.
    bool answer_unconfirmed = false;
    agents::Conversation conversation;
    agents::Usage usage;

    // A session that was started by its command shares the usage limit of the profile that is named after its agent.
    std::string limit_group() const { return profile.value_or(agent.value_or("")); }
};

// A field that is absent has its default, so adding one needs no migration.
json::value to_json(const SessionRecord& record);
SessionRecord record_from(const json::value& value);

} // namespace muntin::runtime
