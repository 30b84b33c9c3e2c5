#include "runtime/handlers/request.hpp"
#include "vt/line_text.hpp"

#include <algorithm>

namespace muntin::runtime {
namespace {

using namespace std::chrono_literals;
using protocol::Origin;
using protocol::SessionInfo;
using protocol::to_json;

std::vector<SessionInfo> infos_of(const std::vector<SessionRef>& sessions) {
    std::vector<SessionInfo> infos;
    infos.reserve(sessions.size());
    for (const auto& session : sessions)
        infos.push_back(session->info());
    return infos;
}

json::value list(const Request& request) {
    // The cap may have been raised in an editor.
    request.runtime.queue.advance();
    const bool all = request.arguments.flag("all");
    // The dashboard will hear of a remote as soon as it answers, and waits for none.
    auto remote =
        request.operation.name == "list" ? request.remote_sessions(all) : sessions_on(request.machines(), all);
    const auto sessions = request.listed_sessions(all);
    Sessions::await_first_looks(sessions);
    auto infos = infos_of(sessions);
    std::erase_if(remote, [](const SessionInfo& session) { return session.origin == Origin::filed; });
    std::ranges::move(remote, std::back_inserter(infos));
    return to_json(infos);
}

json::value status(const Request& request) {
    const auto session = request.target();
    if (session->origin != Origin::found)
        request.runtime.panes.refresh_shown({session});
    request.runtime.sessions.look_at_foreground(*session);
    Sessions::await_first_looks({session});
    return to_json(session->info());
}

json::value read(const Request& request) {
    const bool history = request.arguments.flag("history");
    const auto session = request.target();
    auto [screen, lines] = session->link->read(history);
    lines.insert(lines.end(), screen.rows.begin(), screen.rows.end());
    while (!lines.empty() && lines.back().text.empty())
        lines.pop_back();
    const auto text = vt::to_text(lines, request.arguments.flag("ansi") ? vt::Markup::ansi : vt::Markup::plain,
                                  history ? vt::Wrapping::join : vt::Wrapping::keep_rows);
    const auto& [position, visible, shape] = screen.cursor;
    return json::object{
        {"name", session->record.name},
        {"text", text},
        {"size", to_string(screen.size)},
        {"title", to_json(screen.title)},
        {"cursor", json::object{{"column", position.column}, {"row", position.row}, {"visible", visible}}}};
}

json::value locate(const Request& request) {
    auto& runtime = request.runtime;
    request.servers();
    const auto session = request.target();
    if (const auto* awaited = request.arguments.find("await_pane"); awaited && session->host()) {
        const auto address = protocol::address_from(*awaited);
        const auto server = runtime.panes.watch(address.server);
        const auto arrived = [&] {
            const auto* pane = server->find(address.pane);
            const auto& ttys = session->host()->viewer_ttys();
            return session->record.ended ||
                   (pane && session->shown_in && std::count(ttys.begin(), ttys.end(), pane->tty));
        };
        server->poke();
        runtime.sessions.changed().wait_until(arrived, after(2s));
    } else if (request.arguments.find("servers") && !session->shown_in) {
        runtime.panes.refresh_shown({session});
    }
    return json::object{{"session", to_json(session->info())}, {"pane", to_json(session->shown_in)}};
}

json::value preview(const Request& request) {
    if (const auto* filed = request.runtime.filed.find(request.arguments.at("target"))) {
        const auto text = filed->subject.printable_block() + "\n\n" + filed->details.printable_block();
        if (request.arguments.integer("seen") > 0)
            Condition().wait(after(20s));
        return json::object{{"changes", 1}, {"capture", text}, {"size", to_string(protocol::smallest_unseated)}};
    }
    const auto session = request.target();
    const auto* link = session->pane();
    if (!link)
        throw Error(ExitCode::bad_usage, "a hosted session is viewed through its host");
    const auto seen = request.arguments.integer("seen").value_or(0);
    request.runtime.sessions.changed().wait_until([&] { return link->changes() > seen; }, after(20s));
    return json::object{{"changes", link->changes()},
                        {"capture", to_json(link->capture())},
                        {"size", to_string(link->size().value_or(protocol::smallest_unseated))}};
}

struct Snapshot {
    std::optional<int> max_live;
    std::vector<SessionInfo> sessions;
    std::vector<std::string> problems;

    bool operator==(const Snapshot&) const = default;
};

// Never returns: it is cancelled when its client goes.
json::value watch(const Request& request) {
    const auto reachable = request.servers();
    std::vector<ServerWatch::Interest> interests;
    for (const auto& server : reachable)
        interests.push_back(server->take_interest());

    const SessionRecord configured{.config_file = request.arguments.text("config_file")};
    const bool all = request.arguments.flag("all");
    auto machines = request.machines();
    if (request.relayed)
        Sessions::await_first_looks(sessions_for(request.runtime, reachable, all));
    for (std::optional<Snapshot> sent;;) {
        if (!request.relayed)
            machines = request.runtime.machines.use(request.config_file);
        Snapshot now{request.runtime.settings.of(configured).max_live,
                     infos_of(sessions_for(request.runtime, reachable, all)), request.runtime.catalog.problems()};
        std::ranges::move(request.runtime.filed.all(), std::back_inserter(now.sessions));
        std::ranges::move(sessions_on(machines, all), std::back_inserter(now.sessions));
        for (auto& problem : request.runtime.settings.problems())
            now.problems.push_back(std::move(problem));
        for (const auto& machine : machines)
            std::ranges::move(machine->problems(), std::back_inserter(now.problems));
        for (const auto& server : reachable) {
            if (server->fault())
                now.problems.emplace_back(server->fault()->what());
        }
        if (now == sent) {
            request.runtime.sessions.changed().wait();
            continue;
        }
        sent = std::move(now);
        request.send_event(json::object{{"sessions", to_json(sent->sessions)},
                                        {"problems", to_json(sent->problems)},
                                        {"max_live", to_json(sent->max_live)}});
        // More sessions make both a longer list and more changes, so the work would otherwise grow as their square.
        constexpr Duration rest_per_session = 150us;
        Condition().wait(after(rest_per_session * std::ssize(sent->sessions)));
    }
}

json::value examine(const Request& request) {
    const auto session = request.target();
    const auto ability = [](const std::optional<std::string>& obstacle) {
        return json::object{{"possible", !obstacle}, {"reason", to_json(obstacle)}};
    };
    const auto unreadable = attempt([&] { session->link->read(false); });
    auto obstacle = unreadable ? std::optional<std::string>(unreadable->what()) : std::nullopt;
    json::object report{{"name", session->record.name}, {"read", ability(obstacle)}};
    if (session->record.ended)
        obstacle = "its program has ended";
    else if (session->queued())
        obstacle = "it is queued";
    else if (const auto* pane = session->pane(); pane && !obstacle)
        obstacle = pane->watch().multiplexer().why_read_only();
    report["type"] = ability(obstacle);
    if (!obstacle && !session->watch)
        obstacle = "its foreground program is no known agent";
    report["automate"] = ability(obstacle);
    report["wrap"] = to_json(session->record.wrapper.wrap);
    return report;
}

} // namespace

std::vector<Binding> looking_handlers() {
    return {{"list", list},           {"status", status},   {"read", read},   {"locate", locate},
            {"open-dashboard", list}, {"preview", preview}, {"watch", watch}, {"examine", examine}};
}

} // namespace muntin::runtime
