#include "runtime/session.hpp"

namespace muntin::runtime {

protocol::SessionInfo Session::info() const {
    using protocol::State;
    protocol::SessionInfo info{.name = record.name,
                               .id = record.id,
                               .origin = origin,
                               .state = State::exited,
                               .agent = record.agent,
                               .profile = record.profile,
                               .command = record.command,
                               .cwd = record.cwd,
                               .exit_code = record.exit_code,
                               .stopped = record.stopped,
                               .archived = record.archived};
    if (record.ended)
        return info;
    info.pid = link->pid();
    info.size = link->size();
    info.state = host() && !info.pid ? State::starting : State::running;
    if (host())
        info.ttys = host()->viewer_ttys();
    if (shown_in) {
        info.pane = protocol::PaneMark{shown_in->server.kind, shown_in->pane.text};
        info.focused = focused;
    }
    return info;
}

} // namespace muntin::runtime
