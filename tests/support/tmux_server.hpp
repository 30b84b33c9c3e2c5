#pragma once

#include "base/command.hpp"
#include "base/geometry.hpp"
#include "support/scratch.hpp"

namespace muntin::test {

// A real tmux server on a private socket, with no config, no status line, and one session "main" whose pane %0
// runs `command`. The scratch folder's TMUX_TMPDIR makes the socket named "default" its default server.
class TmuxServer {
public:
    struct Options {
        Size size{160, 50};
        std::vector<std::string> command{"/bin/sh", "-i"};
        std::string program = "tmux";
        std::string socket_name = "default";
    };

    TmuxServer(const Scratch& scratch, Options options);
    explicit TmuxServer(const Scratch& scratch) : TmuxServer(scratch, Options()) {}
    TmuxServer(const TmuxServer&) = delete;
    TmuxServer& operator=(const TmuxServer&) = delete;
    ~TmuxServer();

    // The command line of a client of this server.
    std::vector<std::string> client(const std::vector<std::string>& arguments) const;
    // Returns the output without its last LF. Throws if tmux fails.
    std::string run(const std::vector<std::string>& arguments) const;
    std::string capture(const std::string& pane) const;
    std::string expand(const std::string& pane, const std::string& format) const;
    std::vector<std::string> panes() const;

    const Path& socket() const { return m_socket; }
    pid_t pid() const { return m_pid; }

private:
    Options m_options;
    Environment m_environment;
    Path m_socket;
    pid_t m_pid = 0;
};

} // namespace muntin::test
