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
        journal.publish("proposal_closed", before.name, {{"proposal", before.dialog->id}});
    if (!listed(now)) {
        if (listed(before))
            journal.publish("removed", before.name);
        return;
    }
    if (in_turn(before) && (!now.live() || now.state == State::running))
        journal.note("turn_ended", now.name, {{"outcome", "cut short"}});
    const bool fresh = !listed(before);
    if (fresh)
        journal.publish("started", now.name, facts_of(now, {"origin", "agent", "profile", "cwd"}));
    if (fresh || now.state != before.state) {
        journal.publish("state", now.name, {{"state", name_of(now.state)}, {"agent", to_json(now.agent)}});
        if (!now.live())
            journal.publish("exited", now.name, facts_of(now, {"exit_code", "stopped", "interrupted", "failure"}));
    }
    if (now.held_prompts != before.held_prompts)
        journal.publish("prompts", now.name, {{"held_prompts", now.held_prompts}});
    if (now.archived && !before.archived)
        journal.publish("archived", now.name);
}

} // namespace muntin::runtime
