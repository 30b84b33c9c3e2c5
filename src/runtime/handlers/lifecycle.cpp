#include "agents/prompt.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "git/worktree.hpp"
#include "runtime/fleet/closing.hpp"
#include "runtime/handlers/request.hpp"
#include "vt/key_names.hpp"

#include <unistd.h>

namespace muntin::runtime {
namespace {

using protocol::Origin;
using protocol::to_json;

void note(const Request& request, const Session& session, json::object facts = {}) {
    request.runtime.journal.note_done(session.record.name, request.actor, request.operation.name, std::move(facts));
}

json::value start(const Request& request) {
    auto& runtime = request.runtime;
    auto& sessions = runtime.sessions;
    auto record = record_from(request.arguments.at("session"));
    // From here on the session itself keeps its container up.
    runtime.containers.release(record.wrapper.down);
    protocol::HostId::parse(record.id);
    record.started_by_agent = request.from_agent;
    const bool resumes = request.arguments.flag("resumes");
    if (request.agent && !resumes && record.config_file && record.config_file != request.agent->record.config_file)
        throw Error(ExitCode::refused, "an agent may not choose the rules of a session; leave out --config");
    if (const auto stem = request.arguments.text("name_stem"))
        record.name = sessions.free_name(*stem);
    if (const auto ended = resumes ? sessions.find(record.name) : nullptr)
        runtime.prompts.await_rest(*ended);
    const auto size_text = request.arguments.text("size");
    const auto size = size_text ? std::optional(parse_size(*size_text)) : std::nullopt;
    const auto prompt = record.first_prompt;
    const auto text =
        prompt ? agents::prepare_prompt(runtime.catalog.at(record.agent.value_or("")), *prompt, false) : "";
    record.ticket = runtime.queue.ticket_for(record);
    const auto name = record.name;
    const auto id = record.id;
    SessionRef session;
    const auto failure = attempt([&] {
        session = resumes ? sessions.resume(std::move(record), size) : sessions.start(std::move(record), size);
        note(request, *session, {{"subject", excerpt(shell_line(session->record.command))}});
        if (prompt)
            runtime.jobs.give(session, text, request.actor);
        runtime.prompts.take_up(session);
    });
    if (failure) {
        // The caller hears that it failed, so a later runtime must not type its prompt.
        if (const auto left = sessions.find(name); left && left->record.id == id) {
            left->record.first_prompt.reset();
            sessions.update(*left);
        }
        throw Error(*failure);
    }
    runtime.queue.advance();
    return to_json(session->info());
}

json::value keys(const Request& request) {
    protocol::Type input;
    const auto words = request.arguments.texts("keys");
    if (request.arguments.flag("literal")) {
        // Each character becomes a key press, which takes far more memory.
        constexpr std::size_t longest_text = 256 << 10;
        const auto text = join(words, " ");
        if (text.size() > longest_text)
            throw Error(ExitCode::bad_usage, formatted("--literal types at most {} KiB", longest_text >> 10));
        const auto presses = vt::keys_for_text(text);
        input.events.assign(presses.begin(), presses.end());
    } else {
        for (const auto& word : words) {
            const auto key = vt::parse_key(word);
            if (!key)
                throw Error(ExitCode::bad_usage,
                            quoted_text(word) + " is not a key; to type it as text, add --literal");
            input.events.emplace_back(*key);
        }
    }
    const auto session = request.live_target();
    if (session->queued())
        throw Error(formatted("nothing was typed: '{}' is queued", session->record.name));
    const auto typed = session->link->type(std::move(input));
    if (typed != protocol::Typed::written)
        throw Error(ExitCode::refused,
                    formatted("nothing was typed: '{}' {}", session->record.name,
                              typed == protocol::Typed::not_reading ? "is not reading its input" : "has ended"));
    // Not which keys, since they may be a password.
    note(request, *session);
    return to_json(session->info());
}

SessionRef stop_target(const Request& request) {
    auto session = request.target();
    if (session->host()) {
        if (!session->gone())
            note(request, *session);
        const bool was_running = session->link->pid().has_value();
        request.runtime.sessions.stop(*session);
        if (const auto doubt = request.runtime.containers.await_cleared(*session); doubt && was_running)
            throw Error(*doubt);
    } else if (!session->record.ended) {
        throw Error(ExitCode::refused,
                    formatted("muntin did not start '{}', and will not end it; close its pane yourself{}",
                              session->record.name, session->origin == Origin::adopted ? ", or `release` it" : ""));
    }
    return session;
}

json::value stop(const Request& request) {
    return to_json(stop_target(request)->info());
}

json::value archive(const Request& request) {
    const auto session = stop_target(request);
    session->record.archived = true;
    request.runtime.sessions.update(*session);
    return to_json(session->info());
}

// Returns why the worktree of a session that has been forgotten is kept, if it is.
std::optional<std::string> leave_worktree(Sessions& sessions, const SessionRecord& record,
                                          const protocol::WorktreeInfo& worktree) {
    if (!record.owns_worktree)
        return "muntin did not make it for this session";
    for (const auto& other : sessions.all()) {
        if (!(other->record.cwd + '/').starts_with(worktree.path + '/'))
            continue;
        if (other->record.worktree && other->record.worktree->path == worktree.path) {
            other->record.owns_worktree = true;
            sessions.update(*other);
        }
        return formatted("'{}' uses it", other->record.name);
    }
    std::optional<std::string> reason;
    const auto failure = attempt([&] { reason = git::remove_worktree({worktree.path, worktree.base, true}); });
    return failure ? failure->what() : reason;
}

json::value remove(const Request& request) {
    auto& sessions = request.runtime.sessions;
    const auto session = stop_target(request);
    request.runtime.prompts.await_rest(*session);
    request.runtime.prompts.give_up(*session,
                                    session->record.ticket ? "the session was cancelled" : "the session was removed");
    sessions.forget(session);
    const auto& worktree = session->record.worktree;
    auto result = to_json(session->info());
    result.get_object()["worktree_kept"] =
        worktree ? to_json(leave_worktree(sessions, session->record, *worktree)) : nullptr;
    return result;
}

json::value retire(const Request& request) {
    if (const auto session = request.target(); session->host() && !session->gone())
        close_session(request.runtime.gate, session, request.actor, false);
    return remove(request);
}

json::value cancel(const Request& request) {
    const auto session = request.target();
    if (!session->queued())
        throw Error(ExitCode::refused, formatted("'{}' is no longer queued", session->record.name));
    return session->record.resumed ? stop(request) : remove(request);
}

json::value hold_container(const Request& request) {
    request.runtime.containers.hold(request.arguments.texts("down"));
    return nullptr;
}

json::value adopt(const Request& request) {
    if (!request.arguments.at("target").is_object() && !request.target()->pane())
        throw Error(ExitCode::bad_usage, "adopt takes a pane, such as %19");
    return to_json(request.adopt(request.target(), request.arguments.text("name"))->info());
}

json::value release(const Request& request) {
    const auto session = request.target();
    if (session->origin != Origin::adopted)
        throw Error(ExitCode::bad_usage, formatted("'{}' is not an adopted pane", session->record.name));
    request.runtime.prompts.give_up(*session, "the pane was released");
    request.runtime.sessions.forget(session);
    session->pane()->watch().poke();
    return to_json(session->info());
}

json::value rest_at(const Request& request) {
    request.runtime.sessions.rest_at(parse_size(request.arguments.required_text("size")));
    return nullptr;
}

json::value runtime_status(const Request& request) {
    return json::object{
        {"running", true}, {"pid", ::getpid()}, {"live_sessions", request.runtime.sessions.live_count()}};
}

json::value runtime_start(const Request& request) {
    request.runtime.asked_to_stay = true;
    return runtime_status(request);
}

json::value runtime_stop(const Request& request) {
    request.runtime.asked_to_stop = true;
    return nullptr;
}

} // namespace

std::vector<Binding> lifecycle_handlers() {
    return {{"start", start},
            {"keys", keys},
            {"stop", stop},
            {"archive", archive},
            {"remove", remove},
            {"retire", retire},
            {"cancel", cancel},
            {"hold-container", hold_container},
            {"adopt", adopt},
            {"release", release},
            {"rest-at", rest_at},
            {"runtime-status", runtime_status},
            {"runtime-start", runtime_start},
            {"runtime-stop", runtime_stop}};
}

} // namespace muntin::runtime
