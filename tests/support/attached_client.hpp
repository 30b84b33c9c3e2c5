#pragma once

#include "base/stream.hpp"
#include "support/tmux_server.hpp"

namespace muntin::test {

// A person at a terminal, attached to a tmux server.
class AttachedClient {
public:
    // Returns once the server has the client.
    AttachedClient(const TmuxServer& server, const Environment& environment,
                   const std::vector<std::string>& arguments = {"attach-session", "-t", "main"});

    void press(std::string_view keys) { m_terminal->write(keys); }
    // All that tmux has sent to the terminal.
    const std::string& output() const { return m_output; }
    // tmux's name for the client.
    const std::string& name() const { return m_name; }

private:
    std::string m_name;
    std::string m_output;
    std::optional<Stream> m_terminal;
    std::optional<Process> m_client;
};

} // namespace muntin::test
