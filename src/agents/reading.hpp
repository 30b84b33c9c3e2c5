#pragma once

#include "agents/dialog.hpp"

namespace muntin::agents {

// The states that an agent itself shows. The runtime adds queued, stalled, running and exited.
enum class State { unknown, starting, ready, busy, blocked, error };

const std::vector<std::string_view>& state_names();
std::string_view to_string(State state);

// What an agent is doing.
struct Reading {
    State state = State::unknown;
    // The screen rule that matched; empty if none did.
    std::string rule;
    // The screen only hints at the state, so any other source overrules it.
    bool guess = false;
    // It stopped short, or waits for a key, and Action::carry_on would resume it.
    bool paused = false;
    // Present if the composer is on the screen. Empty if that holds only a placeholder or a dim suggestion.
    std::optional<AgentText> draft;
    // Present when the state is blocked.
    std::optional<Dialog> dialog;
    // The rows, ascending, that must be unchanged when keys are written. No spinner, timer or status line.
    std::vector<int> rows;

    bool at_prompt() const { return state == State::ready || state == State::error; }
    bool operator==(const Reading&) const = default;
};

} // namespace muntin::agents
