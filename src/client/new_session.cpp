#include "client/new_session.hpp"

#include "agents/opening.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "client/launch.hpp"
#include "client/remote_wish.hpp"
#include "protocol/remote_link.hpp"

#include <algorithm>

namespace muntin::client {
namespace {

using agents::Continuation;
using protocol::Fields;

config::Profile profile_for(Context& context, const SessionWish& wish) {
    config::Profile profile;
    if (wish.profile || wish.command.empty())
        profile = context.config().profile(wish.profile.value_or(wish.agent.value_or("shell")), context.catalog());
    profile.command.insert(profile.command.end(), wish.command.begin(), wish.command.end());
    if (wish.agent)
        profile.agent = context.catalog().at(*wish.agent).name;
    return profile;
}

// So that a copy of api-2 is api-3. A longer number is more likely a ticket's than one of ours.
std::string without_number(const std::string& name) {
    const auto dash = name.find_last_not_of("0123456789");
    return dash != std::string::npos && name[dash] == '-' && name.size() == dash + 2 ? name.substr(0, dash) : name;
}

// How a session was started, with its profile as the config now has it.
struct Recipe {
    Recipe(Context& context, const protocol::SessionInfo& session)
        : record(context.runtime().call("recipe", {{"target", session.target()}}, Duration::max())) {
        const auto project = fields().text("project_folder");
        config = context.config_from(fields().text("config_file"), project.value_or(""));
        if (session.profile)
            plan.profile = profile_named(*session.profile, project.has_value());
        plan.profile.command = session.command;
        if (fields().flag("vouched"))
            plan.profile.agent = session.agent;
        // Whatever the profile says now, the program must not come back outside its container.
        plan.profile.wrapping.wrap = fields().texts("wrap");
        plan.profile.wrapping.container = session.container;
        plan.wish.folder = session.cwd;
        for (const auto* key : {"config_file", "project_folder", "worktree"})
            plan.inherited[key] = record.at(key);
    }

    Fields fields() const { return Fields(record); }

    config::Profile profile_named(const std::string& name, bool from_project) const {
        for (const auto& profile : config.profiles) {
            if (profile.name == name && profile.from_project == from_project)
                return profile;
        }
        throw Error(formatted("the session's profile {} is gone; {}", quoted_text(name),
                              from_project ? "put it back in its muntin.json, and run `muntin config trust` there"
                                           : "put it back in the config, or its agent on PATH"));
    }

    // Its own conversation, or while it has stored none, a new copy of the one that it was copied from.
    void take_up(Context& context, Continuation how) {
        const auto id = fields().text("conversation_id").value_or("");
        const auto source = fields().text("forked_from");
        if (fields().flag("has_conversation"))
            plan.conversation.emplace(how, id);
        else if (source)
            plan.conversation.emplace(Continuation::fork, *source);
        if (plan.conversation && plan.conversation->first == Continuation::fork)
            plan.inherited["forked_from"] = plan.conversation->second;
        if (plan.profile.agent && (source || !id.empty()) && !fields().find("ticket"))
            plan.profile.command =
                agents::without_opening(context.catalog().at(*plan.profile.agent), plan.profile.command);
    }

    json::value record;
    config::Config config;
    LaunchPlan plan;
};

// Its environment, config and folders are that machine's, so the relay there does what we would do here.
protocol::SessionInfo launch_on_remote(Context& context, std::string_view operation, json::object arguments) {
    return protocol::session_from(context.runtime().call(operation, std::move(arguments), Duration::max()));
}

} // namespace

bool names_a_remote(Context& context, std::string_view name) {
    const auto parts = protocol::RemoteTarget::parse(name);
    return parts && std::ranges::count(context.config().remotes, parts->remote, &config::Remote::name) > 0;
}

Path checked_folder(const Path& folder) {
    std::error_code failure;
    auto absolute = std::filesystem::canonical(folder, failure);
    if (failure || !std::filesystem::is_directory(absolute))
        throw Error(ExitCode::bad_usage, formatted("cannot start in {}: {}", quoted_path(folder),
                                                   failure ? failure.message() : "it is not a folder"));
    return absolute;
}

protocol::SessionInfo new_session(Context& context, const SessionWish& wish) {
    if (wish.name && names_a_remote(context, *wish.name))
        return launch_on_remote(context, "remote-new",
                                {{"target", protocol::to_json(wish.name)}, {"wish", to_json(wish)}});
    if (const auto parts = protocol::RemoteTarget::parse(wish.name.value_or("")))
        throw Error(ExitCode::bad_usage, formatted("{} is not a valid name, as the config has no remote {}",
                                                   quoted_text(*wish.name), quoted_text(parts->remote)));
    if (wish.name)
        protocol::check_session_name(*wish.name);
    if (wish.stop_when_done && !wish.prompt)
        throw Error(ExitCode::bad_usage, "--stop-when-done needs a prompt: --text, --source or --stdin");
    // A copy, since the dashboard may reload the config while this waits.
    const auto config = context.config();
    return launch(context, config, {wish, profile_for(context, wish)});
}

protocol::SessionInfo resume_session(Context& context, const protocol::SessionInfo& session) {
    if (session.remote)
        return launch_on_remote(context, "remote-resume", {{"target", session.target()}});
    Recipe recipe(context, session);
    auto& plan = recipe.plan;
    plan.resumes = true;
    plan.wish.name = session.name;
    // Only a session whose first prompt was never typed still has it.
    plan.wish.prompt = recipe.fields().text("first_prompt");
    plan.wish.stop_when_done = plan.wish.prompt && recipe.fields().flag("stop_when_done");
    recipe.take_up(context, Continuation::resume);
    return launch(context, recipe.config, plan);
}

protocol::SessionInfo fork_session(Context& context, const protocol::SessionInfo& session,
                                   std::optional<std::string> name) {
    // A copy stays on the same machine, whether or not its name says so.
    if (session.remote && name && name->starts_with(*session.remote + '/'))
        name->erase(0, session.remote->size() + 1);
    if (name)
        protocol::check_session_name(*name);
    if (session.remote)
        return launch_on_remote(context, "remote-fork",
                                {{"target", session.target()}, {"name", protocol::to_json(name)}});
    Recipe recipe(context, session);
    recipe.plan.wish.name = std::move(name);
    recipe.plan.name_stem = without_number(session.name);
    recipe.take_up(context, Continuation::fork);
    if (!recipe.plan.conversation)
        throw Error(formatted(
            "'{}' has no conversation to fork; it must be an agent that muntin started, and have had a prompt",
            session.name));
    return launch(context, recipe.config, recipe.plan);
}

void close_all(Context& context, bool graceful) {
    context.runtime().call("close-all", {{"graceful", graceful}}, Duration::max());
}

} // namespace muntin::client
