#include "runtime/journal/session_events.hpp"

namespace muntin::runtime {
namespace {

using protocol::SessionInfo;
using protocol::State;
using protocol::to_json;

// As in `list --all`, one of the user's own panes counts only while an agent is in it.
bool listed(const SessionInfo& session) {
    return !session.name.empty() && (session.origin != protocol::Origin::found || session.agent);
}

bool in_turn(const SessionInfo& session) {
    return session.state == State::busy || session.state == State::stalled ||
           (session.dialog && (session.dialog->tool || session.dialog->kind == protocol::ProposalKind::question));
}

json::object facts_of(const SessionInfo& session, std::initializer_list<std::string_view> keys) {
    const auto all = to_json(session);
    json::object facts;
    for (const auto key : keys)
        facts[key] = all.at(key);
    return facts;
}

} // namespace

void publish_changes(Journal& journal, const SessionInfo& before, const SessionInfo& now) {
    if (before.dialog && (!now.dialog || now.dialog->id != before.dialog->id))
        journal.publish("proposal_closed", before, {{"proposal", before.dialog->id}});
    if (!listed(now)) {
        if (listed(before))
            journal.publish("removed", before);
        return;
    }
    if (in_turn(before) && (!now.live() || now.state == State::running))
        journal.note("turn_ended", now, {{"outcome", "cut short"}});
    const bool fresh = !listed(before);
    if (fresh)
        journal.publish("started", now, facts_of(now, {"origin", "agent", "profile", "cwd"}));
    if (!fresh && now.name != before.name)
        journal.publish("renamed", now, {{"previous", to_json(before.name)}});
    if (fresh || now.state != before.state) {
        journal.publish("state", now, {{"state", name_of(now.state)}, {"agent", to_json(now.agent)}});
        if (!now.live())
            journal.publish("exited", now, facts_of(now, {"exit_code", "stopped", "interrupted", "failure"}));
    }
    if (now.held_prompts != before.held_prompts)
        journal.publish("prompts", now, {{"held_prompts", now.held_prompts}});
    if (now.archived && !before.archived)
        journal.publish("archived", now);
}

} // namespace muntin::runtime
