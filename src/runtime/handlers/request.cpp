#include "runtime/handlers/request.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "git/workspace.hpp"
#include "protocol/remote_link.hpp"
#include "protocol/timeout.hpp"

#include <algorithm>

namespace muntin::runtime {

SessionRef Request::target() const {
    if (const auto& target = arguments.at("target"); target.is_object())
        return runtime.panes.session_in(protocol::address_from(target));
    const auto name = arguments.required_text("target");
    if (auto session = runtime.sessions.find(name))
        return session;
    // The dashboard knows a pane that it was told about by this id alone.
    for (const auto& session : runtime.sessions.all()) {
        if (session->origin == protocol::Origin::found && session->record.id == name)
            return session;
    }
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

std::vector<protocol::SessionInfo> Request::remote_sessions(bool archived) const {
    const auto used = machines();
    for (const auto& machine : used)
        machine->link().await_first_attempt();
    return sessions_on(used, archived);
}

std::vector<protocol::SessionInfo> sessions_on(const std::vector<MachineInUse>& machines, bool archived) {
    std::vector<protocol::SessionInfo> sessions;
    for (const auto& machine : machines)
        std::ranges::move(machine->sessions(), std::back_inserter(sessions));
    std::erase_if(sessions, [&](const auto& session) { return session.archived && !archived; });
    return sessions;
}

SessionRef Request::live_target() const {
    auto session = target();
    if (session->record.ended)
        throw Error(formatted("'{0}' has ended; `muntin read {0}` shows its last screen", session->record.name));
    return session;
}

SessionRef Request::kept_target() const {
    auto session = target();
    return session->origin == protocol::Origin::found ? adopt(session, std::nullopt) : session;
}

SessionRef Request::adopt(const SessionRef& found, std::optional<std::string> name) const {
    const auto keep_prompts = [&](const std::string& given) { runtime.prompts.hand_over(*found, given); };
    auto adopted = runtime.panes.adopt(found, std::move(name), keep_prompts);
    runtime.prompts.take_up(adopted);
    return adopted;
}

std::optional<std::string> Request::workspace() const {
    const auto folder = arguments.text("workspace");
    if (!folder)
        return std::nullopt;
    if (std::error_code ignored; !Path(*folder).is_absolute() || !std::filesystem::is_directory(*folder, ignored))
        throw Error(ExitCode::bad_usage, quoted_path(*folder) + " is not the whole path of a folder");
    return git::workspace_of(std::filesystem::canonical(*folder));
}

std::vector<std::shared_ptr<ServerWatch>> Request::servers() const {
    std::vector<std::shared_ptr<ServerWatch>> watches;
    for (const auto& server : arguments.items("servers"))
        watches.push_back(runtime.panes.watch(protocol::server_from(server)));
    return watches;
}

std::vector<SessionRef> Request::listed_sessions(bool archived) const {
    const auto reachable = servers();
    for (const auto& watch : reachable) {
        watch->refresh();
        if (watch->fault() && !watch->gone())
            throw Error(*watch->fault());
    }
    if (reachable.empty())
        runtime.panes.refresh_shown(std::vector(runtime.sessions.all()));
    return sessions_for(runtime, reachable, archived);
}

Deadline Request::deadline() const {
    constexpr double a_year = 365 * 24 * 3600;
    const auto seconds = protocol::timeout_in(arguments);
    if (!seconds || *seconds > a_year)
        return never;
    return after(std::chrono::duration_cast<Duration>(std::chrono::duration<double>(*seconds)));
}

std::vector<SessionRef> sessions_for(const Runtime& runtime, const std::vector<std::shared_ptr<ServerWatch>>& reachable,
                                     bool archived) {
    auto sessions = runtime.sessions.all();
    std::erase_if(sessions, [&](const SessionRef& session) {
        if (session->origin != protocol::Origin::found)
            return session->record.archived && !archived;
        const auto holds_it = [&](const auto& watch) { return watch.get() == &session->pane()->watch(); };
        return !session->record.agent || std::none_of(reachable.begin(), reachable.end(), holds_it);
    });
    return sessions;
}

} // namespace muntin::runtime
