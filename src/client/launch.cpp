#include "client/launch.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "client/bridged.hpp"
#include "client/session_environment.hpp"
#include "client/wrapping.hpp"
#include "git/worktree.hpp"
#include "protocol/channel.hpp"
#include "protocol/daemon.hpp"

namespace muntin::client {
namespace {

using protocol::to_json;

Environment environment_for(const Context& context, const config::Profile& profile, const Path& folder) {
    auto environment = without_caller(own_environment());
    environment["TERM"] = "xterm-256color";
    environment["COLORTERM"] = "truecolor";
    environment["PWD"] = folder;
    // A relative one would name another folder from where the program runs.
    if (const auto home = variable(environment, "MUNTIN_HOME"))
        environment["MUNTIN_HOME"] = std::filesystem::absolute(*home);
    for (const auto& [name, value] : profile.environment)
        environment[name] = value;
    if (context.options().restricted)
        environment[std::string(restricted_variable)] = "1";
    return environment;
}

// A host that holds its program. It goes away with this, unless the runtime has taken over by then.
class WaitingHost {
public:
    WaitingHost(const protocol::Home& home, const protocol::HostId& id, const protocol::Prepare& plan,
                const std::vector<vt::PaletteEntry>& palette)
        : m_connection(protocol::start_daemon(home, {"serve-host", id.text}, home.host_socket(id), {}),
                       {.on_message = [](auto&) {}, .on_drained = [this] { m_sent.notify(); }}) {
        m_connection.send(protocol::UsePalette{palette});
        m_connection.send(plan);
        m_sent.wait_until([this] { return !m_connection.backed_up(); }, after(std::chrono::seconds(10)));
    }

private:
    Condition m_sent;
    protocol::HostConnection m_connection;
};

void require_subscription(const config::Profile& profile, const agents::Agent& agent, const Environment& environment) {
    for (const auto& key : agent.api_keys) {
        if (variable(environment, key))
            throw Error(
                ExitCode::refused,
                formatted(
                    R"(the profile {0} insists on the subscription login, but {1} is set; unset it, or put "env": {{"{1}": ""}} in the profile)",
                    quoted_text(profile.name), key));
    }
}

protocol::SessionInfo launch_in(Context& context, const config::Config& config, const LaunchPlan& plan,
                                const Path& folder) {
    const auto& [wish, profile, conversation, resumes, inherited, name_stem] = plan;
    agents::Launch launch{profile.command, environment_for(context, profile, folder), folder};
    const auto wrapping = filled_in(profile, wish.container);
    const auto& program = wrapping.wrap.empty() ? profile.command.front() : wrapping.wrap.front();
    if (!find_program(program, launch.environment, folder))
        throw Error(formatted("cannot run {}: {}", quoted_text(program),
                              contains(program, "/") ? "no such executable file" : "it is not on PATH"));
    const auto* agent =
        profile.agent ? &context.catalog().at(*profile.agent) : context.catalog().recognise(profile.command);
    if (wish.prompt && !agent)
        throw Error(ExitCode::bad_usage, "only an agent can be given a prompt; name one with --profile or --agent");
    if (agent && profile.subscription_only)
        require_subscription(profile, *agent, launch.environment);
    if (agent && conversation)
        launch.arguments = agents::continuing(*agent, launch.arguments, conversation->first, conversation->second);
    if (!wrapping.down.empty())
        context.runtime().call("hold-container", {{"down", to_json(wrapping.down)}}, std::chrono::minutes(2));
    run_preparation("up", wrapping.up, launch.environment, folder);

    const auto& home = context.home();
    const auto id = protocol::HostId::generate();
    home.prepare();
    if (!wrapping.wrap.empty())
        launch.arguments = wrapped(wrapping, id, launch.arguments);
    else if (profile.bridged)
        launch = bridged(agent, std::move(launch), home, id);
    else if (agent)
        launch =
            agents::with_reporting(*agent, std::move(launch), {home.launch_files(id), home.command({"hook", id.text})});
    const WaitingHost host(home, id,
                           {launch.arguments, entries_of(launch.environment), folder, wish.pinned_size,
                            config.history_lines, config.report_checksums},
                           wish.palette);

    const auto& config_file = context.options().config_file;
    json::object session{
        {"id", id.text},
        {"name", to_json(wish.name)},
        {"agent", agent ? to_json(agent->name) : nullptr},
        {"vouched", agent != nullptr},
        {"profile", profile.name.empty() ? nullptr : to_json(profile.name)},
        {"command", to_json(profile.command)},
        {"cwd", to_json(folder.native())},
        {"config_file", config_file ? to_json(std::filesystem::absolute(*config_file).native()) : nullptr},
        {"project_folder", profile.from_project ? to_json(checked_folder(".").native()) : nullptr},
        {"bridged", profile.bridged},
        {"grants_operator", profile.grants_operator},
        {"wrap", to_json(wrapping.wrap)},
        {"down", to_json(wrapping.down)},
        {"container", to_json(wrapping.container)},
        {"first_prompt", to_json(wish.prompt)},
        {"awaits_conversation", conversation.has_value()},
        {"stop_when_done", wish.stop_when_done},
        {"conversation_id", launch.conversation_id}};
    for (const auto& member : inherited)
        session[member.key()] = member.value();
    json::object arguments{{"session", session}, {"resumes", resumes}};
    if (!wish.name)
        arguments["name_stem"] =
            to_json(name_stem.value_or(profile.name.empty() ? Path(program).filename().native() : profile.name));
    if (wish.first_size)
        arguments["size"] = to_string(*wish.first_size);
    return protocol::session_from(context.runtime().call("start", std::move(arguments)));
}

} // namespace

protocol::SessionInfo launch(Context& context, const config::Config& config, const LaunchPlan& plan) {
    const auto folder =
        checked_folder(plan.wish.folder.value_or(plan.profile.folder.value_or(plan.wish.default_folder)));
    if (!plan.wish.worktree)
        return launch_in(context, config, plan, folder);

    const auto worktree = git::worktree_for(folder, *plan.wish.worktree);
    auto placed = plan;
    protocol::SessionInfo session;
    const auto failure = attempt([&] {
        const auto path = checked_folder(worktree.path);
        placed.inherited["worktree"] = to_json(protocol::WorktreeInfo{*plan.wish.worktree, path, worktree.base});
        placed.inherited["owns_worktree"] = worktree.made;
        if (worktree.made)
            git::set_up(worktree, [&] {
                run_preparation("worktree_setup", config.worktree_setup, environment_for(context, plan.profile, path),
                                path);
            });
        session = launch_in(context, config, placed, path);
    });
    if (!failure)
        return session;
    // After a time-out the program may yet start there.
    const auto kept =
        worktree.made && failure->code() != ExitCode::timed_out ? git::remove_worktree(worktree) : std::nullopt;
    if (!kept)
        throw Error(*failure);
    throw Error(failure->code(),
                formatted("{}; the worktree {} stays, as {}", failure->what(), quoted_path(worktree.path), *kept));
}

} // namespace muntin::client
