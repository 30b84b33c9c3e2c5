#include "base/format.hpp"
#include "base/wall_time.hpp"
#include "runtime/handlers/request.hpp"
#include "runtime/watching/replies.hpp"

#include <algorithm>

namespace muntin::runtime {
namespace {

using protocol::State;
using protocol::to_json;

json::value proposals(const Request& request) {
    auto remote = request.remote_sessions(false);
    auto sessions = request.runtime.filed.all();
    for (const auto& session : request.listed_sessions(false)) {
        if (session->proposal)
            sessions.push_back(session->info());
    }
    // An id is a number after a letter, and they are given out in order.
    std::ranges::sort(sessions, {},
                      [](const auto& each) { return std::pair(each.dialog->id.size(), each.dialog->id); });
    std::ranges::copy_if(remote, std::back_inserter(sessions),
                         [](const auto& each) { return each.dialog.has_value(); });
    std::ranges::stable_sort(sessions, {}, [](const auto& each) { return each.dialog->since; });
    json::array list;
    for (const auto& session : sessions) {
        auto& entry = list.emplace_back(to_json(*session.dialog)).get_object();
        entry["session"] = session.name;
        entry["agent"] = to_json(session.agent);
    }
    return list;
}

json::value explain(const Request& request) {
    const auto session = request.target();
    request.runtime.sessions.look_again(*session);
    json::array evidence;
    const auto add = [&](std::string_view source, const std::string& finding) {
        evidence.push_back(json::object{{"source", source}, {"finding", to_json(finding)}});
    };
    const auto& watch = session->watch;
    if (!watch)
        add("process", why_no_agent(*session));
    else if (session->record.started_as_agent)
        add("process", formatted("it was started as {}", watch->agent().name));
    else
        add("process",
            formatted("{} is in the foreground, as pid {}", watch->agent().name, watch->process().value().pid));
    for (const auto& [source, finding] : watch ? watch->tracker().evidence() : std::vector<agents::Tracker::Evidence>())
        add(source, finding);
    if (session->proposal) {
        const auto decision = request.runtime.approvals.decide(*session);
        add("approval rules", formatted("{}: {}", to_string(decision.action), decision.reason));
    }
    return json::object{{"name", session->record.name},
                        {"state", name_of(session->state())},
                        {"agent", to_json(session->record.agent)},
                        {"rule", watch && !watch->reading().rule.empty() ? to_json(watch->reading().rule) : nullptr},
                        {"evidence", evidence},
                        {"dialog", to_json(session->info()).at("dialog")}};
}

// Before then, the last turn that is stored may be the one before the latest.
Deadline surely_stored_at(const Session& session) {
    return session.turn_ended_at + std::chrono::milliseconds(400);
}

json::value last_message(const Request& request) {
    const auto session = request.target();
    request.runtime.sessions.look_again(*session);
    const auto& agent = request.runtime.sessions.agent_of(*session);
    agents::Conversation conversation;
    AgentText text;
    std::optional<bool> is_final;
    if (agents::keeps_no_transcript(agent)) {
        text = reply_on_screen(agent, *session);
        attempt([&] { conversation = request.runtime.supervisor.conversation_of(*session); });
    } else {
        const auto reported = session->watch ? session->watch->tracker().reported_reply() : AgentText();
        const auto read = [&] {
            conversation = request.runtime.supervisor.conversation_of(*session);
            text = agents::last_message(agent, conversation);
        };
        await_stored(*session, surely_stored_at(*session),
                     [&] { return !reported.empty() && !attempt(read) && text == reported; });
        if (const auto failure = attempt(read); failure && reported.empty())
            throw Error(*failure);
        if (!contains(text.unescaped(), trimmed(reported.unescaped())))
            text = reported;
        const auto last = reported.empty() ? agents::last_entry(agent, conversation) : std::nullopt;
        is_final = !reported.empty() || (last && last->kind == agents::Entry::Kind::reply);
    }
    return json::object{{"name", session->record.name},
                        {"conversation_id", conversation.id.empty() ? nullptr : to_json(conversation.id)},
                        {"final", to_json(is_final)},
                        {"text", text.unescaped()}};
}

json::value transcript(const Request& request) {
    const auto most = request.arguments.integer("turns");
    if (most && *most < 1)
        throw Error(ExitCode::bad_usage, "--turns must be at least 1");
    const auto session = request.target();
    request.runtime.sessions.look_again(*session);
    const auto& agent = request.runtime.sessions.agent_of(*session);
    Condition().wait(surely_stored_at(*session));
    const auto conversation = request.runtime.supervisor.conversation_of(*session);
    json::array turns;
    for (const auto& turn : agents::read_transcript(agent, conversation, most.value_or(INT64_MAX))) {
        json::array entries;
        for (const auto& [kind, text, tool] : turn.entries)
            entries.push_back(
                json::object{{"kind", to_string(kind)}, {"text", text.unescaped()}, {"tool", to_json(tool)}});
        turns.push_back(json::object{{"entries", std::move(entries)}, {"cost_usd", to_json(turn.cost_usd)}});
    }
    return turns;
}

json::value audit(const Request& request) {
    const auto since = request.arguments.text("since");
    const auto span =
        since ? std::chrono::duration_cast<std::chrono::milliseconds>(parse_duration(*since)).count() : wall_time();
    return request.runtime.journal.audit(wall_time() - span, request.arguments.text("session"));
}

// Blocked, then failed, then unread; within each, the one that has waited longest.
json::value neediest(const Request& request) {
    using protocol::SessionInfo;
    const auto rank = [](const SessionInfo& session) {
        if (session.dialog)
            return 0;
        if (session.state == State::error)
            return 1;
        return session.unread > 0 && session.live() && session.state != State::unreachable ? 2 : 3;
    };
    const auto remote = request.remote_sessions(false);
    auto local = request.listed_sessions(false);
    std::ranges::stable_sort(local, {}, [](const SessionRef& session) { return session->proposed_at; });
    std::vector<SessionInfo> sessions;
    std::ranges::transform(local, std::back_inserter(sessions), [](const SessionRef& each) { return each->info(); });
    sessions.insert(sessions.end(), remote.begin(), remote.end());
    std::erase_if(sessions,
                  [&](const SessionInfo& each) { return rank(each) == 3 || each.origin == protocol::Origin::filed; });
    // The one in front of the user comes last, so that jumping again moves on.
    const auto first = std::ranges::min_element(sessions, {}, [&](const SessionInfo& session) {
        return std::tuple(session.focused, rank(session), session.unread == 0,
                          session.dialog ? session.dialog->since : 0);
    });
    return first == sessions.end() ? nullptr : to_json(*first);
}

json::value seen(const Request& request) {
    if (!request.runtime.filed.find(request.arguments.at("target")))
        request.runtime.supervisor.mark_seen(*request.target());
    return nullptr;
}

json::value next_call(const Request& request) {
    return request.runtime.notifications.take(request.arguments.text("except").value_or(""));
}

} // namespace

std::vector<Binding> knowing_handlers() {
    return {{"proposals", proposals},
            {"explain", explain},
            {"last-message", last_message},
            {"transcript", transcript},
            {"audit", audit},
            {"neediest", neediest},
            {"seen", seen},
            {"next-call", next_call}};
}

} // namespace muntin::runtime
