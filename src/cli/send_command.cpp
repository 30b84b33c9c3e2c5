#include "cli/send_command.hpp"

#include "base/at_once.hpp"
#include "base/format.hpp"
#include "cli/agent_text.hpp"
#include "cli/prompt_text.hpp"
#include "protocol/operations/prompts.hpp"
#include "protocol/operations/viewing.hpp"

#include <set>

namespace muntin::cli {
namespace {

using protocol::Parameter;

constexpr Parameter further_targets{"more", Parameter::Type::texts, "Further sessions, which all get it at once",
                                    Parameter::Use::optional_argument, "MORE"};

// Takes a result as JSON and in words.
using Report = std::function<void(const json::value&, std::string_view)>;

Report printing_for(const Invocation& invocation) {
    return [&invocation](const json::value& value, std::string_view text) { invocation.print(value, text); };
}

void wait_for(client::Context& context, const op::Wait& request, const Report& report) {
    const auto waited = context.runtime().call(request);
    report(to_json(waited),
           waited.dialog ? proposal_text(waited.name, *waited.dialog) : std::string(name_of(waited.state)) + '\n');
    if (waited.result == op::WaitResult::blocked || waited.result == op::WaitResult::failed)
        throw Error(waited.result == op::WaitResult::blocked ? ExitCode::needs_operator : ExitCode::failed,
                    formatted("'{}': {}", waited.name, waited.reason));
}

void send_to(const Invocation& invocation, const protocol::Target& target, const std::string& text,
             const Report& report) {
    using Outcome = protocol::Delivery::Outcome;
    const auto arguments = invocation.arguments();
    auto then_wait = protocol::from_json<op::Wait>(invocation.values);
    const auto sent = invocation.context.runtime().call(op::Send{target, text, then_wait.id, arguments.flag("raw")});
    then_wait.target = target;
    then_wait.id = sent.id;
    // What a dialog hid may still turn out to have been delivered. If not, the wait fails with the same words.
    if (sent.outcome != Outcome::refused && arguments.flag("wait"))
        return wait_for(invocation.context, then_wait, report);
    const bool taken = sent.outcome == Outcome::delivered || sent.outcome == Outcome::queued;
    report(to_json(sent), taken ? formatted("{} {}\n", name_of(sent.outcome), printable(sent.id)) : "");
    sent.check();
}

struct Recipient {
    std::string name;
    protocol::Target target;
    json::object result;
    std::string words;
    std::optional<Error> failure;
};

// A session that is named twice, even in two ways, gets the prompt once.
std::vector<Recipient> recipients_named(client::Context& context, const std::vector<std::string>& names) {
    std::vector<Recipient> recipients;
    std::set<std::string> seen;
    for (const auto& name : names) {
        Recipient recipient{name};
        auto identity = name;
        recipient.failure = attempt([&] {
            identity = context.runtime().call(op::Find{client::Context::target(name)}).target();
            recipient.target = identity;
        });
        if (seen.insert(identity).second)
            recipients.push_back(std::move(recipient));
    }
    return recipients;
}

ExitCode send_to_all(const Invocation& invocation, const std::vector<std::string>& names, const std::string& text) {
    auto recipients = recipients_named(invocation.context, names);
    std::vector<Recipient*> found;
    for (auto& recipient : recipients) {
        if (!recipient.failure)
            found.push_back(&recipient);
    }
    for_all_at_once(found, [&](Recipient* each) {
        const auto keep = [each](const json::value& value, std::string_view words) {
            each->result = value.as_object();
            each->words = words;
        };
        each->failure = attempt([&] { send_to(invocation, each->target, text, keep); });
    });

    json::array results;
    std::string lines;
    std::vector<std::string> failed;
    auto worst = ExitCode::done;
    for (auto& [name, target, result, words, failure] : recipients) {
        const auto code = failure ? failure->code() : ExitCode::done;
        worst = std::max(worst, code);
        result.insert({{"target", protocol::to_json(name)},
                       {"code", static_cast<int>(code)},
                       {"error", failure ? protocol::to_json(std::string(failure->what())) : nullptr}});
        results.push_back(std::move(result));
        lines += formatted("{}: {}", printable(name), failure ? printable(failure->what()) + '\n' : words);
        if (failure)
            failed.push_back(quoted_text(name));
    }
    invocation.print(results, lines);
    if (!failed.empty())
        throw Error(worst,
                    formatted("{} of {} did not succeed: {}", failed.size(), results.size(), join(failed, ", ")));
    return ExitCode::done;
}

ExitCode send_prompt(const Invocation& invocation) {
    const auto arguments = invocation.arguments();
    const auto text = required_prompt_text(invocation);
    if (auto names = arguments.texts(further_targets.name); !names.empty()) {
        names.insert(names.begin(), arguments.required_text("target"));
        return send_to_all(invocation, names, text);
    }
    const auto target = invocation.target();
    send_to(invocation, arguments.flag("wait") ? invocation.context.lasting(target) : target, text,
            printing_for(invocation));
    return ExitCode::done;
}

} // namespace

Command send_command() {
    return command_for(protocol::declare<op::Send>(), send_prompt,
                       {further_targets,
                        source_parameter,
                        stdin_parameter,
                        {"wait", Parameter::Type::flag, "Then wait for its turn, as `wait --id` does"},
                        protocol::timeout_parameter});
}

Command wait_command() {
    return command_for(protocol::declare<op::Wait>(), [](const Invocation& invocation) {
        wait_for(invocation.context, invocation.request<op::Wait>(), printing_for(invocation));
        return ExitCode::done;
    });
}

} // namespace muntin::cli
