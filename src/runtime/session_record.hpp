#pragma once

#include "agents/report.hpp"
#include "protocol/session_info.hpp"

namespace muntin::runtime {

// What is kept of a session when no runtime is running. Never its environment.
struct SessionRecord {
    std::string id;
    std::string name;
    // The one that it was started as, or that is in its foreground.
    std::optional<std::string> agent;
    // It was started as that agent, rather than being a shell in which one happens to run.
    bool vouched = false;
    std::optional<std::string> profile;
    // As the user gave it, without what was added for reports.
    std::vector<std::string> command;
    std::string cwd;
    // If it was started with --config.
    std::optional<std::string> config_file;
    bool grants_operator = false;
    bool bridged = false;
    // The bridge has given way to the agent's own interface.
    bool fell_back = false;
    bool started_by_agent = false;
    // Only for a session that muntin did not start.
    std::optional<adapters::PaneAddress> pane;

    bool ended = false;
    std::optional<int> exit_code;
    bool stopped = false;
    bool archived = false;
    int unread = 0;
    agents::Conversation conversation;
    agents::Usage usage;
};

// A field that is absent has its default, so adding one needs no migration.
json::value to_json(const SessionRecord& record);
SessionRecord record_from(const json::value& value);

} // namespace muntin::runtime
