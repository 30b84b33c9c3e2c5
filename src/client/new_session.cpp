#include "client/new_session.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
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

std::vector<std::string> entries_of(const Environment& environment) {
    std::vector<std::string> entries;
    for (const auto& [name, value] : environment)
        entries.push_back(join({name, value}, "="));
    return entries;
}

protocol::SessionInfo launch(Context& context, const SessionWish& wish, const config::Profile& profile, bool resumes) {
    const auto folder = checked_folder(wish.folder.value_or(profile.folder.value_or(wish.default_folder)));
    const auto environment = environment_for(profile, folder);
    const auto& program = profile.command.front();
    if (!find_program(program, environment, folder))
        throw Error(formatted("cannot run {}: {}", quoted_text(program),
                              contains(program, "/") ? "no such executable file" : "it is not on PATH"));

    const auto& config = context.config();
    const auto& home = context.home();
    const auto id = protocol::HostId::generate();
    home.prepare();
    // Held open until the runtime has taken over: a host that is left alone before that goes away.
    Condition sent;
    bool host_gone = false;
    const auto on_end = [&] {
        host_gone = true;
        sent.notify();
    };
    protocol::HostConnection host(protocol::start_daemon(home, {"serve-host", id.text}, home.host_socket(id), {}),
                                  {[](auto&) {}, on_end, [&] { sent.notify(); }});
    host.send(protocol::UsePalette{wish.palette});
    host.send(protocol::Prepare{profile.command, entries_of(environment), folder, wish.pinned_size,
                                config.history_lines, config.report_checksums});
    sent.wait_until([&] { return host_gone || !host.backed_up(); }, after(std::chrono::seconds(10)));

    const auto* recognised = context.catalog().recognise(profile.command);
    const json::object session{
        {"id", id.text},
        {"name", to_json(wish.name)},
        {"resumes", resumes},
        {"name_stem", to_json(profile.name.empty() ? Path(program).filename().native() : profile.name)},
        {"agent", to_json(recognised && !profile.agent ? recognised->name : profile.agent)},
        {"vouched", profile.agent && !recognised},
        {"profile", profile.name.empty() ? nullptr : to_json(profile.name)},
        {"command", to_json(profile.command)},
        {"cwd", to_json(folder.native())}};
    json::object arguments{{"session", session}};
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
    return launch(context, wish, profile_for(context, wish), false);
}

protocol::SessionInfo resume_session(Context& context, const protocol::SessionInfo& session) {
    config::Profile profile;
    for (const auto& known : context.config().profiles) {
        if (known.name == session.profile)
            profile = known;
    }
    profile.command = session.command;
    return launch(context, {.name = session.name, .folder = session.cwd}, profile, true);
}

} // namespace muntin::client
