#pragma once

#include "adapters/common.hpp"

namespace muntin::adapters::tmux {

// Text for an argument in which tmux expands formats, where "#(...)" would run a command.
std::string unexpanded(std::string_view text);

// Throws unless the id is "%" and digits: tmux would take most other text for some pane too.
const std::string& checked_id(const PaneId& pane);

// One run of the tmux client: a chain of commands that the server runs in order, up to the first that fails.
// Unless the server's identity has yet to be learnt, nothing runs on another server, or after the caller gave up.
class CommandChain {
public:
    CommandChain(const Server& server, const Environment& environment, Duration limit = answer_limit);

    // The words arrive as they are, but tmux expands formats in some: see `unexpanded`.
    CommandChain& add(const std::vector<std::string>& words);
    // Ends the chain with `error` if the format is true: of the pane, if one is given.
    CommandChain& refuse_if(const std::string& format, const std::optional<PaneId>& pane, Error error);
    // Ends the chain if the pane has gone. Commands with no target then act from this pane.
    CommandChain& at(const PaneId& pane);
    CommandChain& with_input(std::string input);

    // Returns what the commands printed.
    std::string run() const;

private:
    Error explain(std::string_view complaint) const;

    Server m_server;
    Command m_command;
    bool m_empty = true;
    std::vector<Error> m_refusals;
};

// The format of Server::identity.
inline constexpr std::string_view identity_format = "#{pid}-#{start_time}";

} // namespace muntin::adapters::tmux
