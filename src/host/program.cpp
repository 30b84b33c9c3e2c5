#include "host/program.hpp"

#include <unistd.h>

#include <csignal>

namespace muntin::host {
namespace {

// Room for the largest paste behind another.
constexpr std::size_t largest_backlog = 2 * vt::largest_paste;

Launch launch_of(const protocol::Prepare& plan, int terminal) {
    Launch launch{.arguments = plan.arguments,
                  .environment = {},
                  .folder = plan.folder,
                  .input = terminal,
                  .output = terminal,
                  .errors = terminal,
                  .takes_terminal = true};
    for (const auto& entry : plan.environment) {
        const auto equals = entry.find('=');
        launch.environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
    return launch;
}

} // namespace

Program::Program(const protocol::Prepare& plan, Size size, Handlers handlers)
    : Program(plan, open_pty(size), std::move(handlers)) {}

Program::Program(const protocol::Prepare& plan, Pty pty, Handlers handlers)
    : m_slave(std::move(pty.slave)), m_terminal(std::move(pty.master), {.on_data = std::move(handlers.on_output)}),
      m_process(launch_of(plan, m_slave.number()), [this, on_exit = std::move(handlers.on_exit)](ExitStatus status) {
          catch_up();
          on_exit(status);
      }) {}

bool Program::write(std::string_view bytes) {
    if (m_terminal.unwritten() + bytes.size() > largest_backlog)
        return false;
    m_terminal.write(bytes);
    return true;
}

void Program::signal(int signal) const {
    if (m_process.exit_status())
        return;
    if (const pid_t foreground = ::tcgetpgrp(m_terminal.descriptor()); foreground > 0 && foreground != pid())
        ::kill(-foreground, signal);
    ::kill(-pid(), signal);
}

} // namespace muntin::host
