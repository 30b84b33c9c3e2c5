#pragma once

#include "agents/report.hpp"
#include "protocol/launch.hpp"

namespace muntin::runtime {

// What is kept of a session when no runtime is running. Never its environment.
struct SessionRecord : protocol::LaunchSpec {
    // The bridge has given way to the agent's own interface.
    bool fell_back = false;
    bool started_by_agent = false;
    // Only for a session that muntin did not start.
    std::optional<adapters::PaneAddress> pane;

    // Its place in the queue, until its program starts.
    std::optional<std::int64_t> ticket;
    // When the usage limit that it ran into should end, in seconds since 1970.
    std::optional<std::int64_t> limited_until;

    bool stop_asked = false;
    bool ended = false;
    std::optional<int> exit_code;
    bool stopped = false;
    bool interrupted = false;
    std::optional<std::string> failure;
    bool archived = false;
    // It took the place of an ended session, and so has a past even while it is queued.
    bool resumed = false;
    int unread = 0;
    // An answer was sent to a dialog that has not been seen to go, so no rule may answer that one again.
    bool answer_unconfirmed = false;
    agents::Conversation conversation;
    agents::Usage usage;
};

// A field that is absent has its default, so adding one needs no migration.
json::value to_json(const SessionRecord& record);
SessionRecord record_from(const json::value& value);

} // namespace muntin::runtime
