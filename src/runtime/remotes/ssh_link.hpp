#pragma once

#include "base/process.hpp"
#include "base/stream.hpp"
#include "config/config.hpp"
#include "protocol/tunnel.hpp"

namespace muntin::runtime {

// One run of the user's ssh, with our relay at its far end.
class SshLink {
public:
    // Throws if there is no ssh to run.
    SshLink(const config::Remote& remote, const std::optional<std::string>& agent_socket);

    // Waits for the relay's greeting. Null if the link ends first.
    protocol::Tunnel* await_tunnel();
    void fail(const std::string& cause);
    // For a link that has ended: why, in one line, in ssh's own words where it had any.
    std::string complaint();
    // The remote would not let us in, and asking again and again could get this machine banned.
    bool denied() const;
    // What a login script printed ahead of the greeting.
    const std::string& noise() const { return m_noise; }

private:
    void receive(std::string_view bytes);
    void end();

    std::string m_destination;
    std::string m_opening;
    std::string m_noise;
    std::string m_errors;
    std::optional<std::string> m_cause;
    bool m_ended = false;
    Condition m_progress;
    std::optional<Process> m_process;
    std::optional<Stream> m_input;
    std::optional<Stream> m_output;
    std::optional<Stream> m_error_output;
    std::optional<protocol::Tunnel> m_tunnel;
};

} // namespace muntin::runtime
