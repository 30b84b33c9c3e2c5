#pragma once

#include "adapters/multiplexer.hpp"
#include "base/environment.hpp"

namespace muntin::adapters {

struct PaneAddress {
    Server server;
    PaneId pane;

    bool operator==(const PaneAddress&) const = default;
};

struct DetectionRequest {
    // --multiplexer: a kind, "none", or empty to look.
    std::string kind;
    // --from: the pane to take for ours, since a key binding has no tty.
    std::string from;
    Environment environment = own_environment();
};

struct Verdict {
    std::string kind;
    // Why it was or was not chosen, as a phrase: "TMUX is not set".
    std::string reason;
    // Its variables are set but it did not answer, so we may well be inside it.
    bool unresponsive = false;
};

struct Detection {
    // The pane that this process is in, in the innermost multiplexer.
    std::optional<PaneAddress> here;
    // One for each kind.
    std::vector<Verdict> verdicts;
    // We only act for that pane, from a popup or whatever else a key has opened over it.
    bool over_it = false;
};

// Waits as run_command does. Throws only if the request names a kind or a pane that cannot be had.
Detection detect(const DetectionRequest& request);

// The values of --multiplexer, apart from "none".
std::vector<std::string> kinds();

// Whether the variable tells a program which multiplexer or pane it is in.
bool names_a_pane(std::string_view variable_name);

// Whether the text is spelled as a pane ("%19", "0:2.3", "wezterm:7") rather than as a session.
bool is_pane_target(std::string_view target);

// Finds such a pane: on the server that the environment names, or else on that multiplexer's default one.
PaneAddress resolve_pane_target(std::string_view target, const Environment& environment);

} // namespace muntin::adapters
