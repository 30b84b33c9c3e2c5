#pragma once

#include "base/geometry.hpp"
#include "protocol/json.hpp"

namespace muntin::protocol {

enum class State { starting, running, exited };

std::string_view name_of(State state);

enum class Origin {
    // muntin started it.
    hosted,
    adopted,
    // It is in one of the user's panes, and has not been adopted.
    found,
};

struct PaneMark {
    std::string multiplexer;
    std::string id;

    bool operator==(const PaneMark&) const = default;
};

// What `status` says about a session.
struct SessionInfo {
    std::string name;
    // A hosted session's is its HostId.
    std::string id;
    Origin origin = Origin::hosted;
    State state = State::running;
    std::optional<std::string> agent;
    std::optional<std::string> profile;
    std::vector<std::string> command;
    std::string cwd;
    std::optional<int> pid;
    std::optional<Size> size;
    // Nothing for one that has exited means that its end was not seen.
    std::optional<int> exit_code;
    // It ended because it was asked to.
    bool stopped = false;
    bool archived = false;
    std::optional<PaneMark> pane;
    // A person's keys go to that pane now.
    bool focused = false;
    // The terminals that are attached to it.
    std::vector<std::string> ttys;

    bool live() const { return state != State::exited; }
    bool failed() const { return !live() && !stopped && origin == Origin::hosted && exit_code != 0; }
    // The agent, or else the profile or the program.
    std::string kind() const;
    // As a person would say it: "running", "completed", "failed (exit 3)".
    std::string condition() const;

    bool operator==(const SessionInfo&) const = default;
};

json::value to_json(const SessionInfo& session);
SessionInfo session_from(const json::value& value);
std::vector<SessionInfo> sessions_from(const json::array& values);

// Throws unless the name could not be taken for a pane, a remote or an option, and needs no quoting.
void check_session_name(std::string_view name);

} // namespace muntin::protocol
