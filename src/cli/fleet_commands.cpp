#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "client/history.hpp"
#include "client/left_behind.hpp"
#include "client/resume.hpp"
#include "protocol/operations/viewing.hpp"

#include <array>

// Commands that find past work, bring sessions back, or copy them.
namespace muntin::cli {
namespace {

using protocol::Access;
using protocol::SessionInfo;
using Type = protocol::Parameter::Type;
using Use = protocol::Parameter::Use;

SessionInfo hosted_target(const Invocation& invocation) {
    auto session = invocation.context.runtime().call(op::Find{invocation.target()});
    if (session.origin != protocol::Origin::hosted)
        throw Error(formatted("'{}' was not started by muntin", session.name));
    return session;
}

// `held_prompts` is the count from before, since a quick agent may have taken some already.
json::value resumed_result(SessionInfo session, int held_prompts) {
    auto result = to_json(session);
    session.held_prompts = held_prompts;
    remark(client::kept_prompts(session));
    return result;
}

void resume_all(const Invocation& invocation) {
    auto& context = invocation.context;
    json::array resumed;
    std::string names;
    const auto sessions = context.runtime().call(op::FindAll());
    const auto failure = attempt([&] {
        client::resume_all(context, sessions, [&](const SessionInfo& session, int held_prompts) {
            resumed.push_back(resumed_result(session, held_prompts));
            names += session.name + '\n';
        });
    });
    invocation.print(resumed, names);
    if (failure)
        throw Error(*failure);
}

ExitCode resume(const Invocation& invocation) {
    const auto arguments = invocation.arguments();
    const auto conversation = arguments.text("conversation");
    if (std::ranges::count(
            std::array{arguments.flag("all"), conversation.has_value(), arguments.find("target") != nullptr}, true) !=
        1)
        throw Error(ExitCode::bad_usage, "name a session, or say --all or --conversation");
    if (arguments.find("cwd") && !conversation)
        throw Error(ExitCode::bad_usage, "--cwd goes only with --conversation");
    if (arguments.flag("fresh") && !arguments.find("target"))
        throw Error(ExitCode::bad_usage, "--fresh goes only with a session's name");
    if (conversation) {
        const auto session = client::take_up_conversation(invocation.context, *conversation, arguments.text("cwd"));
        invocation.print(resumed_result(session, session.held_prompts), session.name + '\n');
    } else if (arguments.flag("all")) {
        resume_all(invocation);
    } else if (const auto session = hosted_target(invocation); session.live()) {
        throw Error(formatted("'{}' is still {}", session.name, session.queued() ? "queued" : "running"));
    } else {
        const auto if_lost = arguments.flag("fresh") ? client::IfLost::start_afresh : client::IfLost::refuse;
        const auto resumed = client::resume_session(invocation.context, session, if_lost);
        invocation.print(resumed_result(resumed, session.held_prompts), "");
    }
    return ExitCode::done;
}

ExitCode fork_off(const Invocation& invocation) {
    auto& context = invocation.context;
    const auto profile = invocation.arguments().text("profile");
    // Work can be handed over from anybody's pane.
    const auto source = profile ? context.runtime().call(op::Find{invocation.target()}) : hosted_target(invocation);
    const auto session = client::fork_session(context, source, invocation.arguments().text("name"), profile);
    invocation.print(to_json(session), session.name + '\n');
    return ExitCode::done;
}

std::string history_entry(const op::PastWork& work) {
    auto text = formatted("{}  {}  {}\n", client::time_of(work), printable(work.conversation_id.value_or("-")),
                          client::place_of(work));
    if (!work.title.empty())
        text += formatted("    {}\n", work.title.printable_line());
    if (!work.excerpt.empty() && work.excerpt != work.title)
        text += formatted("    > {}\n", work.excerpt.printable_line());
    return text;
}

ExitCode history(const Invocation& invocation) {
    // A caller over HTTP or MCP gets its answer in one piece.
    constexpr std::int64_t usual_limit_when_served = 50;
    const auto arguments = invocation.arguments();
    client::HistoryQuery query{join(arguments.texts("words"), " "), arguments.text("remote").value_or(""),
                               arguments.integer("limit")};
    if (invocation.result) {
        query.limit = query.limit.value_or(usual_limit_when_served);
        invocation.result->emplace_array();
    }
    bool any = false;
    const auto problems = client::search_history(invocation.context, query, [&](const op::PastWork& work) {
        const bool first = !std::exchange(any, true);
        if (invocation.result)
            invocation.result->get_array().push_back(protocol::to_json(work));
        return invocation.result ||
               print_text(invocation.wants_json() ? (first ? '[' : ',') + protocol::json_text(protocol::to_json(work))
                                                  : history_entry(work));
    });
    std::ranges::for_each(problems, remark);
    if (invocation.wants_json())
        print_text(any ? "]\n" : "[]\n");
    else if (!any && !invocation.result)
        remark(query.words.empty() ? "no agent has stored a conversation yet" : "no conversation has all those words");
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
           {"fresh", Type::flag, "If its conversation is lost, start a new one"},
           {"conversation", Type::text, "Take up this conversation from `history`, in its own folder", Use::option,
            "ID"},
           {"cwd", Type::text, "Take that conversation up in this folder instead", Use::option, "DIR"},
           json_parameter}},
         resume},
        {{"fork",
          Access::drive,
          "Start a session with a copy of another's conversation, in the same folder",
          "muntin fork api api-2",
          {protocol::target_parameter,
           {"name", Type::text, "What to call it; by default, after its profile", Use::optional_argument, "NAME"},
           {"profile", Type::text, "Hand the work over to this profile, even another vendor's", Use::option, "PROFILE"},
           json_parameter}},
         fork_off},
        {{"history",
          Access::operate,
          "Search every agent's past conversations, and archived sessions, newest first",
          "muntin history login redirect",
          {{"words", Type::texts, "Words that must all have been said, in any case", Use::optional_argument, "WORDS"},
           {"limit", Type::integer, "At most this many; over HTTP and MCP, 50 by default", Use::option, "N"},
           {"remote", Type::text, "Search on this remote instead", Use::option, "REMOTE"},
           json_parameter}},
         history},
    };
}

} // namespace muntin::cli
