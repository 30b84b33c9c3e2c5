#include "runtime/handlers/request.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "git/workspace.hpp"
#include "protocol/remote_link.hpp"

#include <algorithm>

namespace muntin::runtime {

SessionRef Request::session(const protocol::Target& target) const {
    if (target.pane)
        return runtime.panes.session_in(*target.pane);
    const auto& name = target.name;
    if (auto session = runtime.sessions.find_target(name))
        return session->origin == protocol::Origin::found ? Panes::borrow(session) : session;
    // A program's MUNTIN_SESSION stays as it was when its session is renamed.
    const auto environment = process_environment(caller);
    if (auto own = runtime.sessions.find_by_environment(environment);
        own && variable(environment, "MUNTIN_SESSION") == name)
        return own;
    throw no_such_session(name);
}

Error Request::no_such_session(const std::string& name) const {
    std::string advice = "see `muntin list --all`";
    if (const auto parts = protocol::RemoteTarget::parse(name); parts && relayed)
        advice = "a remote's own remotes are out of reach";
    else if (parts)
        advice = formatted("the config has no remote {}, or a mistake that `muntin config check` shows",
                           quoted_text(parts->remote));
    return {ExitCode::no_such_target, formatted("there is no session {}; {}", quoted_text(name), advice)};
}

std::vector<MachineInUse> Request::machines(const std::optional<std::string>& only) const {
    auto machines = relayed ? std::vector<MachineInUse>() : runtime.machines.use(config_file, only);
    offer_ssh_agent_of(caller, machines);
    return machines;
}

std::vector<MachineInUse> Request::reached_machines() const {
    auto used = machines();
    for (const auto& machine : used)
        machine->link().await_first_attempt();
    return used;
}

std::vector<protocol::SessionInfo> infos_of(const std::vector<SessionRef>& sessions) {
    std::vector<protocol::SessionInfo> infos;
    infos.reserve(sessions.size());
    for (const auto& session : sessions)
        infos.push_back(session->info());
    return infos;
}

std::vector<protocol::SessionInfo> sessions_on(const std::vector<MachineInUse>& machines, bool archived) {
    std::vector<protocol::SessionInfo> sessions;
    for (const auto& machine : machines)
        std::ranges::move(machine->sessions(), std::back_inserter(sessions));
    std::erase_if(sessions, [&](const auto& session) { return session.archived && !archived; });
    return sessions;
}

SessionRef Request::live_session(const protocol::Target& target) const {
    auto found = session(target);
    if (found->life().ended())
        throw Error(formatted("'{0}' has ended; `muntin read {0}` shows its last screen", found->record.name));
    return found;
}

SessionRef Request::kept_session(const protocol::Target& target) const {
    auto found = session(target);
    return found->origin == protocol::Origin::found ? adopt(found, std::nullopt) : found;
}

SessionRef Request::adopt(const SessionRef& found, std::optional<std::string> name) const {
    const auto keep_prompts = [&](const Session& adopted) { runtime.prompts.hand_over(*found, adopted); };
    auto adopted = runtime.panes.adopt(found, std::move(name), keep_prompts);
    runtime.prompts.take_up(adopted);
    return adopted;
}

std::optional<std::string> workspace_at(const std::optional<std::string>& folder) {
    if (!folder)
        return std::nullopt;
    if (std::error_code ignored; !Path(*folder).is_absolute() || !std::filesystem::is_directory(*folder, ignored))
        throw Error(ExitCode::bad_usage, quoted_path(*folder) + " is not the whole path of a folder");
    return git::workspace_of(std::filesystem::canonical(*folder));
}

std::vector<std::shared_ptr<ServerWatch>> Request::watches(const protocol::Servers& servers) const {
    std::vector<std::shared_ptr<ServerWatch>> all;
    for (const auto& server : servers)
        all.push_back(runtime.panes.watch(server));
    return all;
}

std::vector<SessionRef> Request::listed_sessions(const protocol::Servers& servers, bool archived) const {
    const auto reachable = watches(servers);
    for (const auto& watch : reachable) {
        watch->refresh();
        if (watch->fault() && !watch->gone())
            throw Error(*watch->fault());
    }
    if (reachable.empty())
        runtime.panes.refresh_shown(std::vector(runtime.sessions.all()));
    return sessions_for(runtime, reachable, archived);
}

Deadline deadline_of(protocol::Timeout timeout) {
    constexpr double a_year = 365 * 24 * 3600;
    if (!timeout || timeout->count > a_year)
        return never;
    return after(std::chrono::duration_cast<Duration>(std::chrono::duration<double>(timeout->count)));
}

std::vector<SessionRef> sessions_for(const Runtime& runtime, const std::vector<std::shared_ptr<ServerWatch>>& reachable,
                                     bool archived) {
    auto sessions = runtime.sessions.all();
    std::erase_if(sessions, [&](const SessionRef& session) {
        if (session->origin != protocol::Origin::found)
            return session->life().facts().archived && !archived;
        const auto holds_it = [&](const auto& watch) { return watch.get() == &session->placement->link->watch(); };
        return !session->record.agent || std::none_of(reachable.begin(), reachable.end(), holds_it);
    });
    return sessions;
}

} // namespace muntin::runtime
