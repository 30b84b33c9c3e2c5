#include "support/stand_in.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "support/locations.hpp"

#include <unistd.h>

namespace muntin::test {
namespace {

namespace fs = std::filesystem;

void link(const Path& target, const Path& name) {
    fs::create_directories(name.parent_path());
    fs::remove(name);
    fs::create_symlink(target, name);
}

// Puts the mock in place, and says how to start the server behind it.
TmuxServer::Options install(const Scratch& scratch, const Path& state, const StandIn::Options& options) {
    const std::string program = options.kind == "wezterm" ? "wezterm" : "osascript";
    const auto installed = scratch.path() / "bin" / program;
    link(test_file("mocks/" + program), installed);

    const auto socket_name = "behind-" + options.kind;
    const auto socket = scratch.path() / formatted("tmux-{}", ::getuid()) / socket_name;
    link(socket, state / "socket");
    if (options.kind == "wezterm") {
        // Where a GUI has it, named for a process that is alive.
        const auto gui_socket = scratch.path() / formatted(".local/share/wezterm/gui-sock-{}", ::getpid());
        link(socket, gui_socket);
        link(gui_socket, state / "gui-socket");
    } else {
        static unsigned runs = 0;
        replace_file(state / "run", formatted("7C1E5B0A-{:04X}-4F6B-9A18", ++runs));
    }

    std::vector<std::string> command{installed, "--as-pane"};
    command.insert(command.end(), options.command.begin(), options.command.end());
    return {.size = options.size, .command = command, .socket_name = socket_name};
}

} // namespace

StandIn::StandIn(const Scratch& scratch, const Options& options)
    : m_kind(options.kind), m_state(scratch.path() / ("stand-in-" + options.kind)),
      m_terminals(scratch, install(scratch, m_state, options)) {}

std::string StandIn::terminal_of(std::string_view pane) {
    return formatted("%{}", parse_number<int>(pane.substr(pane.find_last_of(":-") + 1)).value());
}

std::string StandIn::first_pane() const {
    return m_kind == "wezterm" ? "wezterm:0" : formatted("iterm2:{}-{:012}", read_file(m_state / "run"), 0);
}

void StandIn::set_fault(const std::string& name, bool on) const {
    if (on)
        replace_file(m_state / name, "");
    else
        fs::remove(m_state / name);
}

std::vector<std::string> StandIn::logged(const std::string& name) const {
    const auto text = fs::exists(m_state / name) ? read_file(m_state / name) : "";
    const auto lines = lines_of(text);
    return {lines.begin(), lines.end()};
}

} // namespace muntin::test
