#pragma once

#include "support/tmux_server.hpp"

namespace muntin::test {

// A stand-in for WezTerm or iTerm2 (see tests/mocks), with one pane that runs `command`. Its `wezterm` or `osascript`
// goes in the scratch folder's bin/. The panes are really those of a private tmux server, which programs in them
// cannot see: a test looks at them and types into them through `terminals()`, where the first is %0.
class StandIn {
public:
    struct Options {
        // "wezterm" or "iterm2"
        std::string kind;
        Size size{160, 50};
        std::vector<std::string> command{"/bin/sh", "-i"};
    };

    StandIn(const Scratch& scratch, const Options& options);

    const TmuxServer& terminals() const { return m_terminals; }
    // The pane of `terminals()` behind one of the stand-in's, given by its id or as a target.
    static std::string terminal_of(std::string_view pane);
    // The first pane as a target: "wezterm:0", "iterm2:UUID".
    std::string first_pane() const;

    // The names are listed in each mock.
    void set_fault(const std::string& name, bool on = true) const;
    // The subcommand or script of each call so far.
    std::vector<std::string> calls() const { return logged("calls"); }
    // Each call that the real program would have rejected, or answered by doing harm.
    std::vector<std::string> violations() const { return logged("violations"); }

private:
    std::vector<std::string> logged(const std::string& name) const;

    std::string m_kind;
    Path m_state;
    TmuxServer m_terminals;
};

} // namespace muntin::test
