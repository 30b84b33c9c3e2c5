#include "base/format.hpp"
#include "runtime/handlers/request.hpp"

namespace muntin::runtime {
namespace {

using protocol::State;
using protocol::to_json;

constexpr std::size_t longest_id = 200;

json::value send(const Request& request) {
    const auto id = request.arguments.text("id").value_or(protocol::HostId::generate().text);
    if (id.empty() || id.size() > longest_id)
        throw Error(ExitCode::bad_usage, formatted("a prompt's id must be 1 to {} bytes", longest_id));
    const auto session = request.target();
    const auto prompt = request.runtime.prompts.send(
        session, {id, request.arguments.required_text("text"), request.actor}, request.arguments.flag("raw"));
    auto result = to_json(prompt.delivery);
    result.get_object()["id"] = prompt.id;
    return result;
}

// How a wait ends: one of "reached", "finished", "failed", "blocked" and "exited", with the reason where it helps.
struct Ending {
    std::string_view result;
    std::string reason;
};

std::optional<Ending> waiting_for_operator(const Session& session) {
    if (session.proposal && !session.gate_taken && session.left_to_rule != session.proposal->id)
        return Ending{"blocked", formatted("proposal {} is waiting", session.proposal->id)};
    // A held prompt never goes onto a draft, so only a person can move things on.
    const auto* reading = session.watch ? &session.watch->reading() : nullptr;
    if (session.held_prompts > 0 && !session.gate_taken && !session.following_turn && reading && reading->at_prompt() &&
        reading->draft && !reading->draft->empty())
        return Ending{"blocked", "a prompt is held behind a draft; send or clear that"};
    return std::nullopt;
}

std::optional<Ending> end_of_prompt(const Session& session, const Prompt& prompt) {
    if (prompt.turn == Prompt::Turn::finished)
        return Ending{"finished"};
    if (prompt.turn == Prompt::Turn::failed)
        return Ending{"failed", "its turn failed"};
    if (prompt.held() || prompt.turn == Prompt::Turn::running)
        return waiting_for_operator(session);
    prompt.delivery.check();
    return std::nullopt;
}

std::optional<Ending> end_of_work(const Session& session, bool had_agent) {
    const auto state = session.state();
    if (state == State::exited)
        return Ending{session.info().failed() ? "failed" : "exited", session.info().condition()};
    // An agent that is the session's own program takes the session with it, and its exit status says more.
    if (had_agent && !session.watch && !(session.record.vouched && session.link->foreground().empty()))
        return Ending{"failed", "the agent has left"};
    if (auto ending = waiting_for_operator(session))
        return ending;
    if (session.held_prompts > 0 || session.following_turn || session.gate_taken)
        return std::nullopt;
    if (state == State::error)
        return Ending{"failed", "its last turn failed"};
    return state == State::ready ? std::optional(Ending{"finished"}) : std::nullopt;
}

std::optional<Ending> end_at_state(const Session& session, State wanted) {
    // An agent that has just been given a prompt still looks ready for a moment.
    const bool owes_turn = wanted == State::ready && (session.held_prompts > 0 || session.following_turn);
    if (session.state() == wanted && !owes_turn && (wanted != State::blocked || session.proposal))
        return Ending{"reached"};
    if (session.record.ended)
        return Ending{"failed", formatted("it has ended, and will never be {}", name_of(wanted))};
    return std::nullopt;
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

    std::optional<Ending> ending;
    bool had_agent = false;
    const auto ended = [&] {
        had_agent |= session->watch != nullptr;
        if (session->removed)
            throw Error(ExitCode::no_such_target, formatted("'{}' has gone", session->record.name));
        if (id)
            ending = end_of_prompt(*session, request.runtime.prompts.find(*session, *id));
        else
            ending = wanted ? end_at_state(*session, *wanted) : end_of_work(*session, had_agent);
        return ending.has_value();
    };
    if (!session->changed.wait_until(ended, deadline))
        throw Error(ExitCode::timed_out,
                    formatted("timed out; '{}' is {}", session->record.name, name_of(session->state())));
    auto result = to_json(session->info());
    result.get_object()["result"] = ending->result;
    result.get_object()["reason"] = ending->reason.empty() ? nullptr : to_json(ending->reason);
    return result;
}

json::value interrupt(const Request& request) {
    return to_json(steer(request.runtime.gate, request.target(), request.purpose(), agents::Action::interrupt));
}

json::value carry_on(const Request& request) {
    return to_json(steer(request.runtime.gate, request.target(), request.purpose(), agents::Action::carry_on));
}

} // namespace

std::vector<Binding> prompting_handlers() {
    return {{"send", send}, {"wait", wait}, {"interrupt", interrupt}, {"continue", carry_on}};
}

} // namespace muntin::runtime
