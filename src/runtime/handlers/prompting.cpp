#include "base/format.hpp"
#include "runtime/handlers/access.hpp"
#include "runtime/handlers/request.hpp"
#include "runtime/sessions/endings.hpp"

namespace muntin::runtime {
namespace {

using protocol::to_json;

constexpr std::size_t longest_id = 200;

json::value send(const Request& request) {
    const auto id = request.arguments.text("id").value_or(protocol::HostId::generate().text);
    if (id.empty() || id.size() > longest_id)
        throw Error(ExitCode::bad_usage, formatted("a prompt's id must be 1 to {} bytes", longest_id));
    const auto session = request.target();
    check_may_prompt(request, *session);
    const auto prompt = request.runtime.prompts.send(
        session, {id, request.arguments.required_text("text"), request.actor}, request.arguments.flag("raw"));
    auto result = to_json(prompt.delivery);
    result.get_object()["id"] = prompt.id;
    return result;
}

json::value wait(const Request& request) {
    const auto deadline = request.deadline();
    const auto state = request.arguments.text("state");
    const auto wanted = state ? std::optional(protocol::state_named(*state)) : std::nullopt;
    const auto id = request.arguments.text("id");
    if (wanted && id)
        throw Error(ExitCode::bad_usage, "wait for a state or for a prompt's id, not both");
    const auto session = request.target();
    const auto attention = session->link->attend();
    request.runtime.sessions.look_again(*session);

    request.runtime.prompts.take_up(session);

    bool had_agent = false;
    const auto ending = [&] {
        had_agent |= session->watch != nullptr;
        if (id)
            return end_of_prompt(*session, request.runtime.prompts.find(*session, *id));
        return wanted ? end_at_state(*session, *wanted) : end_of_work(*session, had_agent);
    };
    return to_json(*session, await_ending(*session, ending, deadline));
}

json::value held(const Request& request) {
    const auto session = request.target();
    auto& prompts = request.runtime.prompts;
    json::array entries;
    for (const auto& id : prompts.held_ids(*session)) {
        const auto prompt = prompts.find(*session, id);
        entries.push_back(
            json::object{{"id", to_json(id)}, {"actor", to_json(prompt.actor)}, {"text", excerpt(prompt.text)}});
    }
    return entries;
}

json::value withdraw(const Request& request) {
    const auto session = request.target();
    auto& prompts = request.runtime.prompts;
    const auto ids = prompts.held_ids(*session);
    const auto id = request.arguments.text("id");
    if (!id && ids.empty())
        throw Error(ExitCode::refused, "no prompt is held for " + quoted_text(session->record.name));
    const auto prompt = prompts.find(*session, id ? *id : ids.back());
    if (!prompts.withdraw(*session, prompt.id, "it was withdrawn by " + request.actor))
        throw Error(ExitCode::refused, "the prompt " + quoted_text(prompt.id) + " is no longer waiting to be typed");
    return json::object{{"id", to_json(prompt.id)}, {"text", to_json(prompt.text)}};
}

json::value interrupt(const Request& request) {
    return to_json(steer(request.runtime.gate, request.target(), request.purpose(), agents::Action::interrupt));
}

json::value carry_on(const Request& request) {
    return to_json(steer(request.runtime.gate, request.target(), request.purpose(), agents::Action::carry_on));
}

} // namespace

std::vector<Binding> prompting_handlers() {
    return {{"send", send},         {"wait", wait},           {"held", held},
            {"withdraw", withdraw}, {"interrupt", interrupt}, {"continue", carry_on}};
}

} // namespace muntin::runtime
