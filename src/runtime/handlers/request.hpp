#pragma once

#include "protocol/operations.hpp"
#include "runtime/runtime.hpp"

namespace muntin::runtime {

// One call of one operation. Its handler runs in a task, and so may wait.
struct Request {
    Runtime& runtime;
    const protocol::Operation& operation;
    protocol::Fields arguments;
    pid_t caller = 0;
    // As `audit` prints it.
    std::string actor;
    bool from_agent = false;
    // The caller's --config, which may name other remotes.
    std::optional<std::string> config_file;
    // It comes from another machine. It then sees none of our remotes, so machines that list each other do not loop.
    bool relayed = false;
    // When the caller's command began.
    Deadline began;
    // The session that the caller runs in, if that is why it counts as an agent.
    SessionRef agent;
    // Sends the caller an event, first waiting until it has taken the last one.
    std::function<void(json::value)> send_event;

    // The session that the "target" argument names: by name, or by the pane that the client resolved it to.
    SessionRef target() const;
    // The same, if its program is still running.
    SessionRef live_target() const;
    // The same, adopted first if it is a pane that was only found, since nothing would be left to watch that.
    SessionRef kept_target() const;
    SessionRef adopt(const SessionRef& found, std::optional<std::string> name) const;
    // The one that holds the "workspace" argument's folder.
    std::optional<std::string> workspace() const;
    // The servers that the "servers" argument names.
    std::vector<std::shared_ptr<ServerWatch>> servers() const;
    // What `list` shows this client, after asking those servers.
    std::vector<SessionRef> listed_sessions(bool archived) const;
    // The caller's remotes, or the one of this name. They are offered the caller's ssh-agent.
    std::vector<MachineInUse> machines(const std::optional<std::string>& only = std::nullopt) const;
    // What `list` shows of them, with their filed requests.
    std::vector<protocol::SessionInfo> remote_sessions(bool archived) const;
    Error no_such_session(const std::string& name) const;
    // From the "timeout" argument.
    Deadline deadline() const;
    Gate::Purpose purpose() const { return {actor, std::string(operation.name)}; }
};

// Panes that were only found are listed for a client that can reach their server, and only while an agent is there.
std::vector<SessionRef> sessions_for(const Runtime& runtime, const std::vector<std::shared_ptr<ServerWatch>>& reachable,
                                     bool archived);

std::vector<protocol::SessionInfo> sessions_on(const std::vector<MachineInUse>& machines, bool archived);

using Handler = json::value (*)(const Request&);

struct Binding {
    std::string_view operation;
    Handler handler;
};

// Each group is in the file of its name.
std::vector<Binding> looking_handlers();
std::vector<Binding> lifecycle_handlers();
std::vector<Binding> events_handlers();
std::vector<Binding> fleet_handlers();
std::vector<Binding> forwarding_handlers();
std::vector<Binding> knowing_handlers();
std::vector<Binding> prompting_handlers();
std::vector<Binding> answering_handlers();
std::vector<Binding> staging_handlers();
std::vector<Binding> turns_handlers();
std::vector<Binding> yolo_handlers();

} // namespace muntin::runtime
