#pragma once

#include "base/process.hpp"
#include "support/scratch.hpp"

namespace muntin::test {

// A real sshd on a port of the loopback address, with a host key and a config of its own. It lets in only our own
// user, with one key, and gives each login this environment in place of that user's home and PATH.
class SshServer {
public:
    explicit SshServer(const Environment& logins);
    SshServer(const SshServer&) = delete;
    SshServer& operator=(const SshServer&) = delete;
    ~SshServer() { kill(); }

    void start();
    // With every connection.
    void kill();
    // Signals it and the sshd of every connection, but nothing that a login has started.
    void signal(int number) const;
    // Since it last started.
    int logins() const;

    // Puts an `ssh` in the folder's bin/ that reads nothing but its ssh_config, and adds us to that under this name.
    void introduce(const Scratch& client, const std::string& name) const;

private:
    Scratch m_files;
    // Keeps the port ours while sshd is down.
    Descriptor m_reservation;
    int m_port = 0;
    std::optional<Process> m_process;
};

} // namespace muntin::test
