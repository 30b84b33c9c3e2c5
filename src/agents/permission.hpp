#pragma once

#include "agents/conversation.hpp"
#include "agents/launch.hpp"

// What must be known of a permission, beyond what its dialog shows, before it can be answered for the user.
namespace muntin::agents {

// Each file or address that it names, or else its one subject.
std::vector<std::string_view> subjects_of(const Dialog& dialog);

// What it would do depends on a folder that the agent chooses for each request, and has not told.
bool lacks_folder(const Agent& agent, const Dialog& dialog);

// A report from the agent, or its stored copy of the request, may yet add something that matters.
bool is_incomplete(const Agent& agent, const Dialog& dialog);

// The request that the dialog shows, as the agent has stored it: whole, with its class and its folder. Nothing if
// no stored request fits, or different ones do. The clues give the agent's folder and processes.
std::optional<Dialog> stored_request(const Agent& agent, const Conversation& conversation, const Dialog& shown,
                                     const Clues& clues);

struct Permission {
    const Dialog& dialog;
    // Where it will be carried out.
    Path folder;
    // How the agent was started.
    const Launch& launch;
    // The folders that the agent's project settings may be in.
    const std::vector<Path>& project_folders;
};

// Names the setting or hook of the user's that has the agent ask about this, unless it asks about everything.
std::optional<std::string> why_user_asks(const Agent& agent, const Permission& permission);

} // namespace muntin::agents
