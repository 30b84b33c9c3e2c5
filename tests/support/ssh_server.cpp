#include "support/ssh_server.hpp"

#include "base/command.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/process_table.hpp"
#include "base/text.hpp"
#include "support/eventually.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace muntin::test {
namespace {

Path system_program(const std::string& name) {
    if (const auto program = find_program(name, {{"PATH", "/usr/sbin:/usr/bin"}}))
        return *program;
    throw Error(name + " is missing; run `scripts/setup test`");
}

} // namespace

SshServer::SshServer(const Environment& logins)
    : m_reservation(Descriptor::checked(::socket(AF_INET, SOCK_STREAM, 0), "cannot make a socket")) {
    const int on = 1;
    ::setsockopt(m_reservation.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(m_reservation.number(), generic, size) != 0 ||
        ::getsockname(m_reservation.number(), generic, &size) != 0)
        throw_errno("cannot find a free port");
    m_port = ntohs(address.sin_port);
#ifdef __APPLE__
    // Only Linux lets sshd bind beside it.
    m_reservation = {};
#else
    // Run by root, it insists on this empty folder, which only the system's own service would make.
    if (::geteuid() == 0)
        std::filesystem::create_directories("/run/sshd");
#endif

    for (const auto* key : {"host_key", "user_key"})
        run_command({{system_program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", m_files.path() / key}});
    m_files.write("sshd_config", formatted("ListenAddress 127.0.0.1:{0}\nHostKey {1}/host_key\nPidFile none\n"
                                           "AuthorizedKeysFile {1}/user_key.pub\nAuthenticationMethods publickey\n"
                                           "StrictModes no\nPermitUserRC no\nDisableForwarding yes\nSetEnv {2}\n",
                                           m_port, m_files.path().native(), join(entries_of(logins), " ")));
    start();
}

void SshServer::start() {
    const auto log = m_files.write("log", "");
    m_process.emplace(
        Launch{{system_program("sshd"), "-D", "-f", m_files.path() / "sshd_config", "-E", log}, m_files.environment()});
    const auto listening = [&] { return contains(read_file(log), "Server listening"); };
    if (!eventually([&] { return listening() || m_process->exit_status(); }) || !listening())
        throw Error("sshd did not start: " + read_file(log));
}

void SshServer::signal(int number) const {
    std::vector<pid_t> family{m_process->pid()};
    const auto processes = all_processes();
    for (std::size_t next = 0; next < family.size(); ++next) {
        for (const auto& process : processes) {
            if (process.parent == family[next] && process.name.starts_with("sshd"))
                family.push_back(process.pid);
        }
    }
    for (const pid_t pid : family)
        ::kill(pid, number);
}

void SshServer::kill() {
    if (!m_process || m_process->exit_status())
        return;
    // So that it takes no connection between the search and the end.
    ::kill(m_process->pid(), SIGSTOP);
    signal(SIGKILL);
    eventually([this] { return m_process->exit_status().has_value(); });
}

int SshServer::logins() const {
    const auto log = read_file(m_files.path() / "log");
    return static_cast<int>(
        std::ranges::count_if(lines_of(log), [](auto line) { return line.starts_with("Accepted"); }));
}

void SshServer::introduce(const Scratch& client, const std::string& name) const {
    const auto folder = client.path().native();
    client.write("bin/ssh",
                 formatted("#!/bin/sh\nexec {} -F {}/ssh_config \"$@\"\n", system_program("ssh").native(), folder));
    client.write(name + ".key", read_file(m_files.path() / "user_key"));
    client.write(name + ".known", formatted("[127.0.0.1]:{} {}", m_port, read_file(m_files.path() / "host_key.pub")));
    // The default exchange of keys takes a tenth of a second.
    client.write("ssh_config", formatted("Host {0}\nHostName 127.0.0.1\nPort {1}\nIdentityFile {2}/{0}.key\n"
                                         "UserKnownHostsFile {2}/{0}.known\nGlobalKnownHostsFile /dev/null\n"
                                         "KexAlgorithms curve25519-sha256\n",
                                         name, m_port, folder));
}

} // namespace muntin::test
