#include "client/new_session.hpp"

#include "agents/launch.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "client/bridged.hpp"
#include "client/session_environment.hpp"
#include "protocol/channel.hpp"
#include "protocol/daemon.hpp"

namespace muntin::client {
namespace {

using protocol::to_json;

config::Profile profile_for(Context& context, const SessionWish& wish) {
    config::Profile profile;
    if (wish.profile || wish.command.empty())
        profile = context.config().profile(wish.profile.value_or(wish.agent.value_or("shell")), context.catalog());
    profile.command.insert(profile.command.end(), wish.command.begin(), wish.command.end());
    if (wish.agent)
        profile.agent = context.catalog().at(*wish.agent).name;
    return profile;
}

Environment environment_for(const config::Profile& profile, const Path& folder) {
    auto environment = without_caller(own_environment());
    environment["TERM"] = "xterm-256color";
    environment["COLORTERM"] = "truecolor";
    environment["PWD"] = folder;
    // A relative one would name another folder from where the program runs.
    if (const auto home = variable(environment, "MUNTIN_HOME"))
        environment["MUNTIN_HOME"] = std::filesystem::absolute(*home);
    for (const auto& [name, value] : profile.environment)
        environment[name] = value;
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

// `conversation` is one for the agent to take up; an empty one resumes the session with a new conversation.
protocol::SessionInfo launch(Context& context, const SessionWish& wish, const config::Profile& profile,
                             const std::optional<std::string>& conversation) {
    const auto folder = checked_folder(wish.folder.value_or(profile.folder.value_or(wish.default_folder)));
    agents::Launch launch{profile.command, environment_for(profile, folder), folder};
    const auto& program = profile.command.front();
    if (!find_program(program, launch.environment, folder))
        throw Error(formatted("cannot run {}: {}", quoted_text(program),
                              contains(program, "/") ? "no such executable file" : "it is not on PATH"));

    const auto& config = context.config();
    const auto& home = context.home();
    const auto id = protocol::HostId::generate();
    home.prepare();
    const auto* agent =
        profile.agent ? &context.catalog().at(*profile.agent) : context.catalog().recognise(profile.command);
    if (agent && conversation && !conversation->empty())
        launch.arguments = agents::continuing(*agent, launch.arguments, agents::Continuation::resume, *conversation);
    if (profile.bridged)
        launch = bridged(agent, std::move(launch), home, id);
    else if (agent)
        launch =
            agents::with_reporting(*agent, std::move(launch), {home.launch_files(id), home.command({"hook", id.text})});
    const WaitingHost host(home, id,
                           {launch.arguments, entries_of(launch.environment), folder, wish.pinned_size,
                            config.history_lines, config.report_checksums},
                           wish.palette);

    const auto& config_file = context.options().config_file;
    const json::object session{
        {"id", id.text},
        {"name", to_json(wish.name)},
        {"agent", agent ? to_json(agent->name) : nullptr},
        {"vouched", agent != nullptr},
        {"profile", profile.name.empty() ? nullptr : to_json(profile.name)},
        {"command", to_json(profile.command)},
        {"cwd", to_json(folder.native())},
        {"config_file", config_file ? to_json(std::filesystem::absolute(*config_file).native()) : nullptr},
        {"bridged", profile.bridged},
        {"grants_operator", profile.grants_operator},
        {"conversation_id", launch.conversation_id}};
    json::object arguments{{"session", session}, {"resumes", conversation.has_value()}};
    if (!wish.name)
        arguments["name_stem"] = to_json(profile.name.empty() ? Path(program).filename().native() : profile.name);
    if (wish.first_size)
        arguments["size"] = to_string(*wish.first_size);
    return protocol::session_from(context.runtime().call("start", std::move(arguments)));
}

} // namespace

Path checked_folder(const Path& folder) {
    std::error_code failure;
    auto absolute = std::filesystem::canonical(folder, failure);
    if (failure || !std::filesystem::is_directory(absolute))
        throw Error(ExitCode::bad_usage, formatted("cannot start in {}: {}", quoted_path(folder),
                                                   failure ? failure.message() : "it is not a folder"));
    return absolute;
}

protocol::SessionInfo new_session(Context& context, const SessionWish& wish) {
    if (wish.name)
        protocol::check_session_name(*wish.name);
    return launch(context, wish, profile_for(context, wish), std::nullopt);
}

protocol::SessionInfo resume_session(Context& context, const protocol::SessionInfo& session) {
    config::Profile profile;
    for (const auto& known : context.config().profiles) {
        if (known.name == session.profile)
            profile = known;
    }
    profile.command = session.command;
    if (session.resumable)
        profile.agent = session.agent;
    return launch(context, {.name = session.name, .folder = session.cwd}, profile,
                  session.resumable ? session.conversation_id : "");
}

protocol::SessionInfo fork_session(Context& context, const protocol::SessionInfo& session,
                                   std::optional<std::string> name) {
    const auto& agent = context.catalog().at(session.agent.value_or(""));
    return new_session(context, {.name = std::move(name),
                                 .command = agents::continuing(agent, session.command, agents::Continuation::fork,
                                                               session.conversation_id.value_or("")),
                                 .folder = session.cwd});
}

void close_all(Context& context, bool graceful) {
    context.runtime().call("close-all", {{"graceful", graceful}}, Duration::max());
}

} // namespace muntin::client
