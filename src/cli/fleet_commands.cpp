#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "client/left_behind.hpp"
#include "client/new_session.hpp"
#include "protocol/operations/viewing.hpp"

#include <map>

// Commands that bring sessions back, or copy them.
namespace muntin::cli {
namespace {

using protocol::Access;
using protocol::SessionInfo;
using Type = protocol::Parameter::Type;
using Use = protocol::Parameter::Use;

SessionInfo hosted_target(const Invocation& invocation) {
    auto session = invocation.context.runtime().call(op::Status{invocation.target()});
    if (session.origin != protocol::Origin::hosted)
        throw Error(formatted("'{}' was not started by muntin", session.name));
    return session;
}

json::value resume_one(const Invocation& invocation, const SessionInfo& ended) {
    auto session = client::resume_session(invocation.context, ended);
    auto result = to_json(session);
    // The count from before, since a quick agent may have taken some already.
    session.held_prompts = ended.held_prompts;
    remark(client::kept_prompts(session));
    return result;
}

void resume_all(const Invocation& invocation) {
    // Those that were running have no ticket, and so come before those that were waiting.
    std::multimap<std::int64_t, SessionInfo> in_order;
    for (auto& session : invocation.context.runtime().call(op::List())) {
        if (session.interrupted)
            in_order.emplace(session.ticket.value_or(0), std::move(session));
    }

    json::array resumed;
    std::string names;
    std::vector<std::string> failures;
    for (const auto& entry : in_order) {
        const auto& session = entry.second;
        const auto failure = attempt([&] { resumed.push_back(resume_one(invocation, session)); });
        if (failure)
            failures.push_back(formatted("'{}' was not resumed: {}", session.name, failure->what()));
        else
            names += session.name + '\n';
    }
    invocation.print(resumed, names);
    if (!failures.empty())
        throw Error(join(failures, "; "));
}

ExitCode resume(const Invocation& invocation) {
    const bool all = invocation.arguments().flag("all");
    if (all == (invocation.arguments().find("target") != nullptr))
        throw Error(ExitCode::bad_usage, "name a session, or say --all");
    if (all) {
        resume_all(invocation);
        return ExitCode::done;
    }
    const auto session = hosted_target(invocation);
    if (session.live())
        throw Error(formatted("'{}' is still {}", session.name, session.queued() ? "queued" : "running"));
    invocation.print(resume_one(invocation, session), "");
    return ExitCode::done;
}

ExitCode fork_off(const Invocation& invocation) {
    const auto session =
        client::fork_session(invocation.context, hosted_target(invocation), invocation.arguments().text("name"));
    invocation.print(to_json(session), session.name + '\n');
    return ExitCode::done;
}

} // namespace

std::vector<Command> fleet_commands() {
    return {
        {{"resume",
          Access::drive,
          "Start an ended session again, with its conversation if it has one",
          "muntin resume api",
          {{"target", Type::target, "A session's name", Use::optional_argument, "T"},
           {"all", Type::flag, "Every session that was interrupted, as by a reboot"},
           json_parameter}},
         resume},
        {{"fork",
          Access::drive,
          "Start a session with a copy of another's conversation, in the same folder",
          "muntin fork api api-2",
          {protocol::target_parameter,
           {"name", Type::text, "What to call it; by default, after its profile", Use::optional_argument, "NAME"},
           json_parameter}},
         fork_off},
    };
}

} // namespace muntin::cli
