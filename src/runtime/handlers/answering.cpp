#include "agents/prompt.hpp"
#include "base/format.hpp"
#include "protocol/value_limit.hpp"
#include "runtime/handlers/request.hpp"

#include <algorithm>

namespace muntin::runtime {
namespace {

using namespace std::chrono_literals;
using protocol::Delivery;
using protocol::Proposal;
using protocol::Question;
using protocol::to_json;
using Kind = Answer::Kind;

// The proposal that the request names, or else the one that was open as its command began. Nothing later can take its
// place.
Proposal proposal_for(const Request& request, Session& session) {
    request.runtime.sessions.look_again(session);
    const auto named = request.arguments.text("proposal");
    if (named && (!session.proposal || session.proposal->id != *named))
        Gate::refuse(formatted("proposal {} is not open in '{}'", quoted_text(*named), session.record.name));
    if (!session.proposal)
        Gate::refuse(formatted("'{}' has no open proposal; it is {}", session.record.name, name_of(session.state())));
    if (!named && session.opened_at > request.began)
        Gate::refuse(why_too_new(*session.proposal));
    return *session.proposal;
}

json::value proposal_age(const Request& request) {
    const auto session = request.target();
    request.runtime.sessions.look_again(*session);
    auto result = to_json(session->info());
    result.get_object()["open_us"] = (Clock::now() - session->opened_at) / 1us;
    return result;
}

void require_kind(const Proposal& proposal, const std::vector<std::string_view>& kinds, std::string_view otherwise) {
    if (std::count(kinds.begin(), kinds.end(), proposal.kind) == 0)
        Gate::refuse(formatted("proposal {} is of the kind '{}'; {}", proposal.id, proposal.kind, otherwise));
}

// A refusal that comes before the gate is reported, and recorded, like one of the gate's own.
json::value answering(const Request& request, const std::function<Delivery(const SessionRef&, const Proposal&)>& give) {
    const auto session = request.target();
    Delivery delivery;
    if (const auto failure = attempt([&] { delivery = give(session, proposal_for(request, *session)); })) {
        if (failure->code() != ExitCode::refused)
            throw Error(*failure);
        auto purpose = request.purpose();
        purpose.facts["proposal"] = to_json(request.arguments.text("proposal"));
        delivery = Gate::turn_away(request.runtime.journal, *session, purpose, failure->what());
    }
    if (delivery.outcome == Delivery::Outcome::delivered && !session->proposal)
        request.runtime.supervisor.mark_seen(*session);
    return to_json(delivery);
}

// Nothing unless the target is a filed request.
std::optional<json::value> answer_filed(const Request& request, FiledRequests::Decision decision) {
    auto& filed = request.runtime.filed;
    const auto* proposal = filed.find(request.arguments.at("target"));
    if (!proposal)
        return std::nullopt;
    if (request.arguments.text("proposal").value_or(proposal->id) != proposal->id)
        Gate::refuse("the target and --proposal name different proposals");
    return to_json(filed.answer(proposal->id, request.purpose(), std::move(decision)));
}

json::value propose(const Request& request) {
    constexpr std::size_t longest = 64 << 10;
    const auto title = request.arguments.required_text("title");
    const auto details = request.arguments.text("details").value_or("");
    if (trimmed(title).empty() || title.size() + details.size() > longest)
        throw Error(ExitCode::bad_usage, "a request needs a title, and may have 64 KiB of text in all");
    // Whoever opens it is in another folder than whoever asked.
    if (const auto file = request.arguments.text("file"); file && !Path(*file).is_absolute())
        throw Error(ExitCode::bad_usage, quoted_path(*file) + " is not the whole path of a file");
    const auto decision = request.runtime.filed.file(
        {.subject = AgentText(title), .details = AgentText(details), .file = request.arguments.text("file")},
        request.deadline());
    if (!decision)
        throw Error(ExitCode::timed_out, "nobody answered in time");
    return json::object{{"allowed", decision->allowed},
                        {"reason", decision->reason.empty() ? nullptr : to_json(decision->reason)}};
}

json::value approve(const Request& request) {
    if (auto result = answer_filed(request, {true}))
        return *std::move(result);
    return answering(request, [&](const SessionRef& session, const Proposal& proposal) {
        require_kind(proposal, {"permission", "plan", "trust"},
                     proposal.kind == "question" ? "use `muntin answer`" : "open the session to answer it");
        const bool lasting = request.arguments.flag("for_session");
        auto purpose = request.purpose();
        const auto allowance = lasting ? std::optional(Approvals::allowance_for(*session)) : std::nullopt;
        if (allowance)
            purpose.action += " for the session";
        auto delivery = answer_proposal(request.runtime.gate, session, proposal, purpose, {Kind::allow});
        if (allowance && delivery.outcome == Delivery::Outcome::delivered)
            request.runtime.approvals.grant(*allowance);
        return delivery;
    });
}

json::value reject(const Request& request) {
    if (auto result = answer_filed(request, {false, request.arguments.text("text").value_or("")}))
        return *std::move(result);
    return answering(request, [&](const SessionRef& session, const Proposal& proposal) {
        auto& runtime = request.runtime;
        const auto text = request.arguments.text("text").value_or("");
        auto delivery = answer_proposal(runtime.gate, session, proposal, request.purpose(), {Kind::deny, text});
        if (text.empty() || delivery.outcome != Delivery::Outcome::refused || proposal.kind == "trust")
            return delivery;
        // Most dialogs have no place for a reason. Their agents take it as the prompt that follows.
        const auto prompt = agents::prepare_prompt(runtime.sessions.agent_of(*session), text, false);
        delivery = answer_proposal(runtime.gate, session, proposal, request.purpose(), {Kind::deny});
        if (delivery.outcome == Delivery::Outcome::delivered)
            runtime.prompts.hold(session, {.id = "reason-" + proposal.id, .text = prompt, .actor = request.actor});
        return delivery;
    });
}

json::value dismiss_survey(const Request& request) {
    return answering(request, [&](const SessionRef& session, const Proposal& proposal) {
        require_kind(proposal, {"survey"}, "nothing was sent");
        return answer_proposal(request.runtime.gate, session, proposal, request.purpose(), {Kind::allow});
    });
}

// A choice is an option's label, in any case, or else its position.
std::optional<std::string> label_for(const Question& question, std::string_view choice) {
    const auto alike = [&](const Question::Option& option) {
        const auto& label = option.label.unescaped();
        return std::equal(
            label.begin(), label.end(), choice.begin(), choice.end(),
            [](unsigned char one, unsigned char other) { return std::tolower(one) == std::tolower(other); });
    };
    const auto& options = question.options;
    if (const auto named = std::find_if(options.begin(), options.end(), alike); named != options.end())
        return named->label.unescaped();
    const auto position = parse_number<std::size_t>(choice).value_or(0);
    return position >= 1 && position <= options.size() ? std::optional(options[position - 1].label.unescaped())
                                                       : std::nullopt;
}

Reply reply_from(const Question& question, const std::vector<std::string>& choices) {
    constexpr std::string_view own_words = "text:";
    Reply reply;
    for (const auto& choice : choices) {
        const bool whole = label_for(question, choice) || choice.starts_with(own_words) || !question.multi_select;
        for (const auto part : whole ? std::vector<std::string_view>{choice} : split(choice, ',')) {
            if (auto label = label_for(question, trimmed(part)))
                reply.labels.push_back(*std::move(label));
            else if (part.starts_with(own_words) && !trimmed(part.substr(own_words.size())).empty())
                reply.words = part.substr(own_words.size());
            else
                Gate::refuse(
                    formatted("{} is no option of {}; `muntin proposals` lists them, and --text gives your own words",
                              quoted_text(part), quoted_text(question.text.unescaped())));
        }
    }
    if (reply.labels.size() + (reply.words.empty() ? 0 : 1) > 1 && !question.multi_select)
        Gate::refuse(quoted_text(question.text.unescaped()) + " takes one answer");
    return reply;
}

// The choices for each question in turn.
std::vector<std::vector<std::string>> choices_of(const Request& request, const Proposal& proposal) {
    std::vector<std::vector<std::string>> replies;
    for (const auto& reply : request.arguments.items("replies"))
        replies.push_back(protocol::Fields(reply).texts("choices"));
    auto words = request.arguments.texts("choices");
    if (const auto text = request.arguments.text("text"))
        words.push_back("text:" + *text);
    const bool several = proposal.pages > std::max(1, proposal.page);
    for (const auto& word : words) {
        if (several || replies.empty())
            replies.emplace_back();
        replies.back().push_back(word);
    }
    if (several && std::ssize(replies) > proposal.pages - proposal.page + 1)
        Gate::refuse("there are more answers than questions; join the choices for one question with commas");
    return replies;
}

json::value answer(const Request& request) {
    return answering(request, [&](const SessionRef& session, const Proposal& proposal) {
        require_kind(proposal, {"question"}, "use `muntin approve` or `muntin reject`");
        const auto replies = choices_of(request, proposal);
        Answer given{Kind::reply};
        if (request.arguments.flag("back") || request.arguments.flag("skip_rest"))
            given.kind = request.arguments.flag("back") ? Kind::back : Kind::skip_rest;
        else if (replies.empty())
            throw Error(ExitCode::bad_usage, "give a choice, or --text");
        given.next_reply = [&replies, next = std::size_t()](const Question& question) mutable {
            return next < replies.size() ? std::optional(reply_from(question, replies[next++])) : std::nullopt;
        };
        auto purpose = request.purpose();
        purpose.facts["answers"] = excerpt(protocol::json_text(to_json(replies)));
        return answer_proposal(request.runtime.gate, session, proposal, purpose, given);
    });
}

json::value auto_unstick(const Request& request) {
    constexpr std::int64_t most_steps = 100;
    const auto limit = request.arguments.integer("max_steps").value_or(5);
    if (limit < 1 || limit > most_steps)
        throw Error(ExitCode::bad_usage, formatted("--max-steps must be from 1 to {}", most_steps));
    auto& runtime = request.runtime;
    const auto session = request.live_target();
    const auto attention = session->link->attend();
    runtime.sessions.look_again(*session);

    json::array steps;
    std::optional<std::string> obstacle;
    while (session->changed.wait_until([&] { return !session->gate_taken; }) && session->proposal && !obstacle) {
        const auto proposal = *session->proposal;
        const auto decision = runtime.approvals.decide(*session);
        if (!session->proposal || session->proposal->id != proposal.id)
            continue;
        const bool survey = proposal.kind == "survey";
        if (std::ssize(steps) == limit) {
            obstacle = formatted("stopped after {} steps", limit);
        } else if (session->record.answer_unconfirmed) {
            obstacle = formatted("proposal {} needs you: an answer was sent, and was not seen to work", proposal.id);
        } else if (!survey && decision.action != approval::Action::allow) {
            obstacle = formatted("proposal {} needs you: {}", proposal.id, decision.reason);
        } else {
            const auto delivery =
                survey ? answer_proposal(runtime.gate, session, proposal, request.purpose(), {Kind::allow})
                       : runtime.approvals.carry_out(session, decision, request.actor);
            if (delivery.outcome == Delivery::Outcome::delivered)
                steps.push_back(to_json(proposal));
            else if (session->proposal)
                obstacle = delivery.reason;
            // Dialogs that are queued behind each other follow within a moment.
            session->changed.wait_until([&] { return session->proposal.has_value(); }, after(300ms));
        }
    }
    return json::object{
        {"cleared", steps}, {"state", name_of(session->state())}, {"stopped_because", to_json(obstacle)}};
}

json::value hook(const Request& request) {
    const auto id = request.arguments.required_text("host");
    const auto& all = request.runtime.sessions.all();
    const auto found = std::ranges::find_if(all, [&](const SessionRef& each) { return each->record.id == id; });
    if (found == all.end())
        return "";
    const auto session = *found; // NOLINT(performance-unnecessary-copy-initialization): the list may change in a wait
    // After a restart, the hook may be here before the host has said which process it runs.
    session->changed.wait_until([&] { return session->gone() || session->link->pid(); }, after(200ms));
    const auto watch = session->watch;
    if (!watch ||
        std::ranges::count(ancestors(request.caller), session->link->pid().value_or(0), &ProcessInfo::pid) == 0)
        return "";
    // A payload can hold a tool's whole result.
    constexpr std::size_t most_values = 500'000;
    const auto payload = request.arguments.required_text("payload");
    protocol::limit_values(payload, most_values);
    return to_json(watch->hear_hook(payload));
}

} // namespace

std::vector<Binding> answering_handlers() {
    return {
        {"approve", approve},           {"reject", reject},   {"answer", answer}, {"dismiss-survey", dismiss_survey},
        {"auto-unstick", auto_unstick}, {"propose", propose}, {"hook", hook},     {"proposal-age", proposal_age}};
}

} // namespace muntin::runtime
