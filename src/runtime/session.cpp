#include "runtime/session.hpp"

#include "protocol/readings.hpp"

namespace muntin::runtime {

using protocol::State;

State Session::state() const {
    if (record.ended)
        return State::exited;
    if ((host() && !link->pid()) || (watch && watch->screen().rows.empty()))
        return State::starting;
    return watch ? protocol::state_of(watch->reading()) : State::running;
}

protocol::SessionInfo Session::info() const {
    protocol::SessionInfo info{.name = record.name,
                               .id = record.id,
                               .origin = origin,
                               .state = state(),
                               .agent = record.agent,
                               .profile = record.profile,
                               .command = record.command,
                               .cwd = record.cwd,
                               .exit_code = record.exit_code,
                               .stopped = record.stopped,
                               .archived = record.archived,
                               .unread = record.unread,
                               .model = record.usage.model,
                               .cost_usd = record.usage.cost_usd,
                               .context_percent = record.usage.context_percent,
                               .held_prompts = held_prompts};
    info.transport = record.bridged ? "sdk" : "tui";
    info.fell_back = record.fell_back;
    if (!record.conversation.id.empty())
        info.conversation_id = record.conversation.id;
    if (record.ended) {
        // An agent names its conversation at once, but stores none until it has been sent a prompt.
        std::error_code ignored;
        const auto& file = record.conversation.file;
        info.resumable = host() && record.vouched && info.conversation_id && std::filesystem::exists(file, ignored);
        return info;
    }
    info.pid = link->pid();
    info.size = link->size();
    info.dialog = proposal;
    if (host())
        info.ttys = host()->viewer_ttys();
    if (shown_in) {
        info.pane = protocol::PaneMark{shown_in->server.kind, shown_in->pane.text};
        info.focused = focused;
    }
    return info;
}

} // namespace muntin::runtime
