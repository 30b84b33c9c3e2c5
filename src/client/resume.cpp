#include "client/resume.hpp"

#include "agents/gist.hpp"
#include "agents/opening.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "client/hand_over.hpp"
#include "client/landing/task_site.hpp"
#include "client/launch.hpp"
#include "git/task_record.hpp"
#include "protocol/operations/prompts.hpp"
#include "protocol/operations/relayed.hpp"
#include "protocol/operations/sessions.hpp"
#include "protocol/remote_link.hpp"

#include <algorithm>

namespace muntin::client {
namespace {

using agents::Continuation;

// So that a copy of api-2 is api-3. A longer number is more likely a ticket's than one of ours.
std::string without_number(const std::string& name) {
    const auto dash = name.find_last_not_of("0123456789");
    return dash != std::string::npos && name[dash] == '-' && name.size() == dash + 2 ? name.substr(0, dash) : name;
}

// How a session was started, with its profile as the config now has it.
struct Recipe {
    Recipe(Context& context, const protocol::SessionInfo& session)
        : kept(context.runtime().call(op::GetRecipe{session.target()})) {
        const auto& earlier = plan.earlier.emplace(kept.session);
        if (earlier.worktree)
            git::require_not_replaced(earlier.worktree->path, earlier.worktree->id);
        config = context.config_from(earlier.config_file, earlier.project_folder.value_or(""));
        if (earlier.profile)
            plan.profile = profile_named(*earlier.profile, earlier.project_folder.has_value());
        plan.profile.command = earlier.command;
        if (earlier.started_as_agent)
            plan.profile.agent = earlier.agent;
        // Whatever the profile says now, the program must not come back outside its container.
        plan.profile.wrapping.wrap = earlier.wrapper.wrap;
        plan.profile.wrapping.container = earlier.wrapper.container;
        plan.options.folder = earlier.cwd;
    }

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
        const auto& source = kept.session.forked_from;
        if (kept.has_conversation)
            plan.conversation.emplace(how, kept.conversation_id);
        else if (source)
            plan.conversation.emplace(Continuation::fork, *source);
        if (plan.profile.agent && (source || !kept.conversation_id.empty()) && !kept.never_started)
            plan.profile.command =
                agents::without_opening(context.catalog().at(*plan.profile.agent), plan.profile.command);
    }

    op::Recipe kept;
    config::Config config;
    LaunchPlan plan;
};

// A session's title is made from its first prompt. Only the start of a held one is listed.
bool holds_first_prompt(Context& context, const protocol::SessionInfo& session) {
    constexpr std::size_t compared = 40;
    if (session.held_prompts == 0)
        return false;
    const auto held = context.runtime().call(op::Held{session.target()});
    return !held.empty() && session.title.unescaped().starts_with(
                                agents::title_from_prompt(held.front().text).unescaped().substr(0, compared));
}

} // namespace

protocol::SessionInfo resume_session(Context& context, const protocol::SessionInfo& session, IfLost if_lost) {
    if (session.remote)
        return context.runtime().call(op::RemoteResume{session.target(), if_lost == IfLost::start_afresh});
    require_not_in_trash(session);
    Recipe recipe(context, session);
    auto& plan = recipe.plan;
    plan.resumes = recipe.kept.session_id;
    plan.options.name = session.name;
    recipe.take_up(context, Continuation::resume);
    if (plan.conversation && !std::filesystem::is_directory(session.cwd))
        throw Error(formatted("its folder {} has gone; name another with `muntin resume --conversation {} --cwd DIR`",
                              quoted_path(session.cwd), plan.conversation->second));
    const bool had_prompts = !session.title.empty() && !holds_first_prompt(context, session);
    // It may have ended before its conversation was found.
    const auto* agent = context.catalog().find(session.agent.value_or(""));
    const bool had_one = !recipe.kept.conversation_id.empty() || (agent && !agent->resume_arguments.empty());
    if (!plan.conversation && had_prompts && had_one && if_lost == IfLost::refuse && plan.profile.agent &&
        !plan.earlier->wrapper.used())
        throw Error(ExitCode::refused,
                    formatted("{} has not stored the conversation of '{}', or it has gone; `muntin resume {} --fresh` "
                              "starts a new one",
                              printable(*plan.profile.agent), session.name, session.name));
    return launch(context, recipe.config, plan);
}

void resume_all(Context& context, std::vector<protocol::SessionInfo> sessions,
                const std::function<void(const protocol::SessionInfo&, int)>& on_resumed) {
    std::erase_if(sessions, [](const auto& session) { return !session.interrupted; });
    // Those that were running have no ticket, and so come before those that were waiting.
    std::ranges::stable_sort(sessions, {}, &protocol::SessionInfo::ticket);
    std::vector<std::string> failures;
    for (const auto& session : sessions) {
        if (const auto failure = attempt([&] { on_resumed(resume_session(context, session), session.held_prompts); }))
            failures.push_back(formatted("'{}' was not resumed: {}", session.name, failure->what()));
    }
    if (!failures.empty())
        throw Error(join(failures, "; "));
}

protocol::SessionInfo fork_session(Context& context, const protocol::SessionInfo& session,
                                   std::optional<std::string> name, const std::optional<std::string>& profile) {
    // A copy stays on the same machine, whether or not its name says so.
    if (session.remote && name && name->starts_with(*session.remote + '/'))
        name->erase(0, session.remote->size() + 1);
    if (name)
        protocol::check_session_name(*name);
    if (session.remote)
        return context.runtime().call(op::RemoteFork{session.target(), name, profile});
    if (profile)
        return hand_over(context, session, *profile, std::move(name));
    Recipe recipe(context, session);
    recipe.plan.options.name = std::move(name);
    recipe.plan.name_stem = without_number(session.name);
    recipe.take_up(context, Continuation::fork);
    if (!recipe.plan.conversation)
        throw Error(formatted(
            "'{}' has no conversation to fork; it must be an agent that muntin started, and have had a prompt",
            session.name));
    return launch(context, recipe.config, recipe.plan);
}

} // namespace muntin::client
