#pragma once

#include "agents/report.hpp"
#include "protocol/session_info.hpp"

namespace muntin::runtime {

// What it takes to end a program that runs behind a wrapper.
struct Wrapper {
    std::vector<std::string> wrap;
    std::vector<std::string> down;
    std::optional<std::string> container;
    // The session has ended, and so has whatever it left inside.
    bool cleared = false;

    bool used() const { return !wrap.empty(); }
};

// What is kept of a session when no runtime is running. Never its environment.
struct SessionRecord {
    std::string id;
    std::string name;
    // The one that it was started as, or that is in its foreground.
    std::optional<std::string> agent;
    // It was started as that agent, rather than being a shell in which one happens to run.
    bool started_as_agent = false;
    std::optional<std::string> profile;
    // As the user gave it, without what was added for reports.
    std::vector<std::string> command;
    std::string cwd;
    // If it was started with --config.
    std::optional<std::string> config_file;
    // If its profile is from that folder's muntin.json.
    std::optional<std::string> project_folder;
    bool grants_operator = false;
    bool bridged = false;
    // The bridge has given way to the agent's own interface.
    bool fell_back = false;
    bool started_by_agent = false;
    // Only for a session that muntin did not start.
    std::optional<adapters::PaneAddress> pane;
    std::optional<protocol::WorktreeInfo> worktree;
    // muntin made it, and so may remove it.
    bool owns_worktree = false;
    Wrapper wrapper;
    // The conversation that it began as a copy of.
    std::optional<std::string> forked_from;
    // It was given a conversation, and has yet to show it. A prompt before then would start another.
    bool awaits_conversation = false;
    bool stop_when_done = false;

    // Its place in the queue, until its program starts.
    std::optional<std::int64_t> ticket;
    // Kept until it is typed, so that a job that never began can be started again after a reboot.
    std::optional<std::string> first_prompt;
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
