#include "runtime/remotes/ssh_link.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "protocol/remote_link.hpp"

namespace muntin::runtime {
namespace {

constexpr int beats_of_patience = 4;
constexpr std::size_t most_noise = 64 << 10;
constexpr std::size_t errors_kept = 4096;
constexpr std::size_t longest_complaint = 400;

std::vector<std::string> ssh_command(const config::Remote& remote) {
    // A master of the user's own is used if there is one. Ours must not become one: ending it would end their logins.
    // The rest undoes what a config for logins may ask for, which a link must not have.
    std::vector<std::string> words{"ssh", "-T", "-x"};
    for (const auto* option : {"BatchMode=yes", "ControlMaster=no", "ClearAllForwardings=yes", "RemoteCommand=none",
                               "PermitLocalCommand=no"})
        words.insert(words.end(), {"-o", option});
    auto relay = remote.command;
    relay.emplace_back(protocol::relay_command);
    words.insert(words.end(), {"--", remote.destination, shell_line(std::move(relay))});
    return words;
}

// What went wrong comes last, after any banner, but ssh may add a line that says only that it has stopped.
std::string last_words(std::string_view errors) {
    std::string_view last;
    for (auto line : lines_of(errors)) {
        line = trimmed(line);
        if (!line.empty() && (last.empty() || !line.starts_with("Disconnected from")))
            last = line;
    }
    return printable(last.substr(0, longest_complaint));
}

} // namespace

SshLink::SshLink(const config::Remote& remote, const std::optional<std::string>& agent_socket)
    : m_destination(remote.destination) {
    auto input = make_pipe();
    auto output = make_pipe();
    auto errors = make_pipe();
    Launch launch{.arguments = ssh_command(remote),
                  .input = input.read_end.number(),
                  .output = output.write_end.number(),
                  .errors = errors.write_end.number()};
    // It has no terminal to ask on. BatchMode does not reach the ssh of a ProxyJump, which could still open a window.
    launch.environment["SSH_ASKPASS_REQUIRE"] = "never";
    if (agent_socket)
        launch.environment["SSH_AUTH_SOCK"] = *agent_socket;
    m_process.emplace(launch, [this](ExitStatus) {
        m_output->read_pending();
        end();
    });
    m_input.emplace(std::move(input.write_end), Stream::Handlers());
    m_output.emplace(std::move(output.read_end),
                     Stream::Handlers{[this](std::string_view bytes) { receive(bytes); }, [this] { end(); }});
    m_error_output.emplace(std::move(errors.read_end), Stream::Handlers{[this](std::string_view bytes) {
                               m_errors += bytes;
                               m_errors.erase(0, m_errors.size() - std::min(m_errors.size(), errors_kept));
                           }});
}

void SshLink::receive(std::string_view bytes) {
    if (m_tunnel)
        return m_tunnel->receive(bytes);
    if (m_ended)
        return;
    m_opening += bytes;
    const auto start = m_opening.find(protocol::relay_greeting);
    const auto line_end = m_opening.find('\n', start);
    m_noise = trimmed(std::string_view(m_opening).substr(0, start));
    if (line_end == std::string::npos) {
        if (m_opening.size() > most_noise)
            fail("its login script prints without end: " + quoted_text(m_noise));
        return;
    }
    const auto version = m_opening.substr(0, line_end).substr(start + protocol::relay_greeting.size());
    if (version != protocol::link_version())
        return fail(formatted("its muntin is another version (link {}, and ours is '{}'); install the same on both",
                              quoted_text(version), protocol::link_version()));
    m_tunnel.emplace(protocol::Tunnel::Handlers{[this](std::string_view packet) { m_input->write(packet); },
                                                [this](const std::string& cause) { fail(cause); }},
                     beats_of_patience);
    m_tunnel->receive(std::exchange(m_opening, {}).substr(line_end + 1));
    m_progress.notify();
}

protocol::Tunnel* SshLink::await_tunnel() {
    m_progress.wait_until([this] { return m_tunnel || m_ended; });
    return m_ended ? nullptr : &*m_tunnel;
}

void SshLink::fail(const std::string& cause) {
    if (!m_ended)
        m_cause = cause;
    end();
}

void SshLink::end() {
    m_ended = true;
    if (m_tunnel)
        m_tunnel->end();
    m_progress.notify();
}

bool SshLink::denied() const {
    return !m_tunnel && (contains(m_errors, "Permission denied (") || contains(m_errors, "authentication failures"));
}

std::string SshLink::complaint() {
    if (m_cause)
        return *m_cause;
    m_progress.wait_until([this] { return m_process->exit_status().has_value(); },
                          after(std::chrono::milliseconds(500)));
    m_error_output->read_pending();
    const int code = m_process->exit_status().value_or(ExitStatus()).code;
    auto said = last_words(m_errors);
    if (m_tunnel)
        return "the link was lost" + (said.empty() ? "" : ": " + said);
    if (contains(m_errors, "REMOTE HOST IDENTIFICATION HAS CHANGED"))
        return formatted("its host key has changed; `ssh {}` says more", m_destination);
    if (contains(said, "Host key verification failed"))
        return formatted("{} Run `ssh {}` once to check its key", said, m_destination);
    if (denied())
        return said + " Add a key with ssh-add, then run `muntin doctor`";
    if (contains(said, "there is no command"))
        return "its muntin is too old to be a remote; install the same version on both";
    if (code == 127)
        return formatted(R"(muntin was not found there ({}); install it, or give its path as this remote's "command")",
                         said);
    if (!said.empty())
        return said;
    return formatted("ssh ended with code {} before muntin answered{}", code,
                     m_noise.empty() ? "" : ", after printing " + quoted_text(m_noise));
}

} // namespace muntin::runtime
