#include "runtime/sessions/session.hpp"

#include "git/workspace.hpp"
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
    return host() && record.started_as_agent && !record.conversation.id.empty() &&
           std::filesystem::exists(record.conversation.file, ignored);
}

Path Session::folder() const {
    return (watch && watch->process() ? process_folder(watch->process()->pid) : std::nullopt).value_or(record.cwd);
}

Path Session::workspace() const {
    auto now = git::checkout_of(folder());
    auto first = watch && watch->first_folder() ? git::checkout_of(*watch->first_folder()) : now;
    // An agent may make itself a worktree inside its checkout, and move into that.
    const bool nested = std::ranges::mismatch(first, now).in1 == first.end();
    return nested && git::workspace_of(now) == git::workspace_of(first) ? now : first;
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
                               .yolo = !gone() && under_yolo(*this),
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
    info.transport = record.bridged ? protocol::Transport::sdk : protocol::Transport::tui;
    info.last_denial = last_denial;
    if (last_denial)
        info.last_denial->in_latest_turn = watch && watch->tracker().turns_started() <= last_denial_turn;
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
