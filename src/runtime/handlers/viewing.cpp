#include "protocol/operations/viewing.hpp"
#include "base/format.hpp"
#include "runtime/handlers/forwarding.hpp"
#include "runtime/handlers/request.hpp"
#include "vt/line_text.hpp"

namespace muntin::runtime {
namespace {

using namespace std::chrono_literals;
using protocol::Nothing;
using protocol::Origin;
using protocol::SessionInfo;

std::vector<SessionInfo> list_with(const Request& request, const std::vector<MachineInUse>& machines,
                                   const op::List& wanted, bool with_changes) {
    // The cap may have been raised in an editor.
    request.runtime.queue.advance();
    const auto sessions = request.listed_sessions(wanted.servers, wanted.all);
    Sessions::await_first_looks(sessions);
    // A status bar asks every few seconds.
    if (with_changes)
        request.runtime.work.bring_up_to_date(sessions, 1min);
    auto infos = infos_of(sessions);
    std::ranges::move(sessions_on(machines, wanted.all), std::back_inserter(infos));
    return infos;
}

std::vector<SessionInfo> handle(const Request& request, const op::List& given) {
    return list_with(request, request.reached_machines(), given, true);
}

std::vector<SessionInfo> handle(const Request& request, const op::FindAll& given) {
    return list_with(request, request.reached_machines(), {.all = given.archived_too}, false);
}

std::shared_ptr<protocol::NumberKeys> shared_numbers(Runtime& runtime, const protocol::NumberKeys& unless_any) {
    auto numbers = runtime.number_keys.lock();
    if (!numbers)
        runtime.number_keys = numbers = std::make_shared<protocol::NumberKeys>(unless_any);
    return numbers;
}

void add_numbers(op::Snapshot& snapshot, protocol::NumberKeys& numbers, const Runtime& runtime) {
    // Another dashboard may be beside another multiplexer, or have other remotes in its config.
    numbers.give_out(snapshot.sessions, [&](const std::string& target) {
        if (const auto session = runtime.sessions.find({target}))
            return session->origin == Origin::found;
        return std::ranges::any_of(runtime.machines.known_sessions(),
                                   [&](const auto& each) { return each.target() == target && !each.archived; });
    });
    snapshot.numbers = numbers;
}

op::Snapshot handle(const Request& request, const op::OpenDashboard&) {
    op::Snapshot snapshot{list_with(request, request.machines(), {}, false)};
    add_numbers(snapshot, *shared_numbers(request.runtime, {}), request.runtime);
    return snapshot;
}

SessionRef looked_at(const Request& request, const protocol::Target& target) {
    auto session = request.session(target);
    if (session->origin != Origin::found)
        request.runtime.panes.refresh_shown({session});
    request.runtime.sessions.look_at_foreground(*session);
    Sessions::await_first_looks({session});
    return session;
}

SessionInfo handle(const Request& request, const op::Find& given) {
    return looked_at(request, given.target)->info();
}

SessionInfo handle(const Request& request, const op::Status& given) {
    const auto session = looked_at(request, given.target);
    request.runtime.work.bring_up_to_date({session}, 1s);
    return session->info();
}

op::Screen handle(const Request& request, const op::Read& given) {
    const auto session = request.session(given.target);
    auto [screen, lines] = session->link->read(given.history);
    lines.insert(lines.end(), screen.rows.begin(), screen.rows.end());
    while (!lines.empty() && lines.back().text.empty())
        lines.pop_back();
    auto text = vt::to_text(lines, given.ansi ? vt::Markup::ansi : vt::Markup::plain,
                            given.history ? vt::Wrapping::join : vt::Wrapping::keep_rows);
    const auto& [position, visible, shape] = screen.cursor;
    return {session->record.name, std::move(text), screen.size, screen.title, {position.column, position.row, visible}};
}

op::Location handle(const Request& request, const op::Locate& given) {
    if (auto remote = locate_on_remote(request, given))
        return *std::move(remote);
    auto& runtime = request.runtime;
    request.watches(given.servers);
    const auto session = request.session(given.target);
    if (given.await_pane && session->hosted()) {
        const auto& address = *given.await_pane;
        const auto server = runtime.panes.watch(address.server);
        const auto arrived = [&] {
            const auto* pane = server->find(address.pane);
            const auto ttys = session->link->viewer_ttys();
            return session->life().ended() ||
                   (pane && session->placement->shown_in && std::count(ttys.begin(), ttys.end(), pane->tty));
        };
        server->poke();
        runtime.sessions.changed().wait_until(arrived, after(2s));
    } else if (!given.servers.empty() && !session->placement->shown_in) {
        runtime.panes.refresh_shown({session});
    }
    return {session->info(), session->placement->shown_in};
}

op::Capture handle(const Request& request, const op::Preview& given) {
    const auto session = request.session(given.target);
    const auto* link = session->placement->link;
    if (!link)
        throw Error(ExitCode::bad_usage, "a hosted session is viewed through its host");
    request.runtime.sessions.changed().wait_until([&] { return link->changes() > given.seen; }, after(20s));
    return {link->changes(), link->capture(), link->size().value_or(protocol::smallest_automatic_size)};
}

// Never returns: it is cancelled when its client goes.
Nothing handle(const Request& request, const op::Watch& given) {
    const auto numbers = given.numbers ? shared_numbers(request.runtime, *given.numbers) : nullptr;
    const auto reachable = request.watches(given.servers);
    std::vector<ServerWatch::Interest> interests;
    for (const auto& server : reachable)
        interests.push_back(server->take_interest());

    const SessionRecord configured{{.config_file = given.config_file}};
    auto machines = request.machines();
    if (request.relayed)
        Sessions::await_first_looks(sessions_for(request.runtime, reachable, given.all));
    const auto showing = request.runtime.work.show_list();
    for (std::optional<op::Snapshot> sent;;) {
        request.runtime.work.follow(request.runtime.sessions.all());
        if (!request.relayed)
            machines = request.runtime.machines.use(request.config_file);
        op::Snapshot now{infos_of(sessions_for(request.runtime, reachable, given.all)), request.runtime.filed.all(),
                         request.runtime.catalog.problems(), request.runtime.settings.of(configured).max_live};
        std::ranges::move(sessions_on(machines, given.all), std::back_inserter(now.sessions));
        for (auto& problem : request.runtime.settings.problems())
            now.problems.push_back(std::move(problem));
        for (const auto& machine : machines) {
            std::ranges::move(machine->requests(), std::back_inserter(now.requests));
            std::ranges::move(machine->problems(), std::back_inserter(now.problems));
        }
        for (const auto& server : reachable) {
            if (server->fault())
                now.problems.emplace_back(server->fault()->what());
        }
        if (numbers)
            add_numbers(now, *numbers, request.runtime);
        if (now == sent) {
            request.runtime.sessions.changed().wait();
            continue;
        }
        sent = std::move(now);
        request.send_event(protocol::to_json(*sent));
        // More sessions make both a longer list and more changes, so the work would otherwise grow as their square.
        constexpr Duration rest_per_session = 150us;
        Condition().wait(after(rest_per_session * std::ssize(sent->sessions)));
    }
}

Nothing handle(const Request& request, const op::SetIdleSize& given) {
    request.runtime.sessions.set_idle_size(given.size);
    return {};
}

op::Abilities handle(const Request& request, const op::Examine& given) {
    const auto session = request.session(given.target);
    const auto unreadable = attempt([&] { session->link->read(false); });
    auto obstacle = unreadable ? std::optional<std::string>(unreadable->what()) : std::nullopt;
    op::Abilities can{
        .name = session->record.name, .read = {!obstacle, obstacle}, .wrap = session->record.wrapper.wrap};
    if (session->life().ended())
        obstacle = "its program has ended";
    else if (session->life().queued())
        obstacle = "it is queued";
    else if (!obstacle)
        obstacle = session->link->why_read_only();
    can.type = {!obstacle, obstacle};
    if (!obstacle && !session->watch)
        obstacle = "its foreground program is no known agent";
    can.automate = {!obstacle, obstacle};
    return can;
}

op::Explanation handle(const Request& request, const op::Explain& given) {
    const auto session = request.session(given.target);
    request.runtime.sessions.look_again(*session);
    std::vector<op::Evidence> evidence;
    const auto add = [&](const std::string& source, const std::string& finding) {
        evidence.push_back({source, finding});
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
    if (session->proposal()) {
        const auto decision = request.runtime.approvals.decide(*session);
        add("approval rules", formatted("{}: {}", to_string(decision.action), decision.reason));
    }
    const auto rule = watch && !watch->reading().rule.empty() ? std::optional(watch->reading().rule) : std::nullopt;
    return {session->record.name, session->state(), session->record.agent, rule, evidence, session->info().dialog};
}

} // namespace

Handlers viewing_handlers() {
    return bind_all(op::ViewingOperations(),
                    [](const Request& request, const auto& given) { return handle(request, given); });
}

} // namespace muntin::runtime
