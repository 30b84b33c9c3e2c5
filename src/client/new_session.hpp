#pragma once

#include "client/context.hpp"
#include "protocol/session_info.hpp"
#include "vt/palette.hpp"

namespace muntin::client {

struct SessionWish {
    // One is made from the profile or program if there is none.
    std::optional<std::string> name;
    std::optional<std::string> profile;
    // Vouches that the program is this agent; alone, it picks that agent's profile.
    std::optional<std::string> agent;
    // The whole command, or further arguments for a profile.
    std::vector<std::string> command;
    // Beats the profile's, which beats `default_folder`.
    std::optional<Path> folder;
    Path default_folder = ".";
    std::optional<Size> pinned_size;
    // For one that is about to be viewed at this size.
    std::optional<Size> first_size;
    // Programs ask for these as they start, before any viewer has connected.
    std::vector<vt::PaletteEntry> palette;
    // A branch of the folder's repository, to be worked on in a worktree of its own.
    std::optional<std::string> worktree;
    // For a profile with "wrap".
    std::optional<std::string> container;
    // Held by the runtime until the agent can take it.
    std::optional<std::string> prompt;
    bool stop_when_done = false;
};

// Starts a host with our own environment, and has the runtime record it and start its program.
protocol::SessionInfo new_session(Context& context, const SessionWish& wish);

// Starts an ended session's command again, in its folder and under its name, with its conversation if it has one.
protocol::SessionInfo resume_session(Context& context, const protocol::SessionInfo& session);

// A new session with the other's folder and arguments, and a copy of its conversation.
protocol::SessionInfo fork_session(Context& context, const protocol::SessionInfo& session,
                                   std::optional<std::string> name);

// Denies open dialogs, drops the queue and ends every hosted session. `graceful` first interrupts running turns.
void close_all(Context& context, bool graceful);

// As "box/api" does, or "box/" for a session whose name is left to that machine.
bool names_a_remote(Context& context, std::string_view name);

// Absolute, and known to be a folder.
Path checked_folder(const Path& folder);

} // namespace muntin::client
