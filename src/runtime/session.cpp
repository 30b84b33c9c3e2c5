#include "runtime/session.hpp"

#include "protocol/readings.hpp"

namespace muntin::runtime {

using protocol::State;

State Session::state() const {
    if (record.ended)
        return State::exited;
    if (record.ticket)
        return State::queued;
    if ((host() && !link->pid()) || (watch && watch->screen().rows.empty()))
        return State::starting;
    const auto state = watch ? protocol::state_of(watch->reading()) : State::running;
    if (record.awaits_conversation && (state == State::ready || state == State::unknown))
        return State::starting;
    return stalled && state == State::busy ? State::stalled : state;
}

bool Session::has_conversation() const {
    // An agent names its conversation at once, but stores none until it has been sent a prompt.
    std::error_code ignored;
    return host() && record.vouched && !record.conversation.id.empty() &&
           std::filesystem::exists(record.conversation.file, ignored);
}

Path Session::folder() const {
    return (watch && watch->process() ? process_folder(watch->process()->pid) : std::nullopt).value_or(record.cwd);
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
                               .worktree = record.worktree,
                               .container = record.wrapper.container,
                               .limited = limited,
                               .yolo = yolo && !gone(),
                               .ticket = record.ticket,
                               .exit_code = record.exit_code,
                               .stopped = record.stopped,
                               .interrupted = record.interrupted,
                               .failure = record.failure,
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
        info.resumable = has_conversation() || record.forked_from;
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
