#include "agents/capture.hpp"
#include "base/format.hpp"
#include "cli/agent_text.hpp"
#include "cli/prompt_text.hpp"
#include "client/show.hpp"
#include "protocol/delivery.hpp"
#include "protocol/readings.hpp"

#include <unistd.h>

// Commands that look at agents, prompt them and answer them.
namespace muntin::cli {
namespace {

using protocol::Access;
using protocol::Fields;
using protocol::operation_named;
using protocol::Parameter;
using protocol::to_json;
using Type = Parameter::Type;
using Use = Parameter::Use;

constexpr std::size_t largest_capture = 8 << 20;
constexpr std::size_t largest_hook_payload = 12 << 20;

ExitCode through_gate(const Invocation& invocation, const protocol::Operation& operation) {
    invocation.context.runtime().begin_command();
    const auto result = invocation.pass_on(operation);
    const auto delivery = protocol::delivery_from(result);
    invocation.print(result, "");
    delivery.check();
    return ExitCode::done;
}

ExitCode report_wait(const Invocation& invocation, const json::value& result) {
    const Fields fields(result);
    const auto session = protocol::session_from(result);
    const auto ending = fields.required_text("result");
    invocation.print(result, session.dialog ? proposal_text(session.name, *session.dialog)
                                            : std::string(name_of(session.state)) + '\n');
    if (ending == "blocked" || ending == "failed")
        throw Error(ending == "blocked" ? ExitCode::needs_operator : ExitCode::failed,
                    formatted("'{}': {}", session.name, fields.required_text("reason")));
    return ExitCode::done;
}

ExitCode wait(const Invocation& invocation) {
    return report_wait(invocation, invocation.pass_on(operation_named("wait")));
}

ExitCode send(const Invocation& invocation) {
    const auto result =
        invocation.pass_on(operation_named("send"), {{"text", to_json(required_prompt_text(invocation))}});
    const auto delivery = protocol::delivery_from(result);
    const auto id = Fields(result).required_text("id");
    const bool taken = delivery.outcome == protocol::Delivery::Outcome::delivered ||
                       delivery.outcome == protocol::Delivery::Outcome::queued;
    // What a dialog hid may still turn out to have been delivered. If not, the wait fails with the same words.
    if (delivery.outcome != protocol::Delivery::Outcome::refused && invocation.arguments().flag("wait"))
        return report_wait(invocation, invocation.pass_on(operation_named("wait"), {{"id", id}}));
    invocation.print(result, taken ? formatted("{} {}\n", name_of(delivery.outcome), printable(id)) : "");
    delivery.check();
    return ExitCode::done;
}

ExitCode proposals(const Invocation& invocation) {
    const auto result = invocation.pass_on(operation_named("proposals"));
    warn_of_remotes(invocation.context);
    invocation.print(result, proposals_text(result));
    return ExitCode::done;
}

ExitCode auto_unstick(const Invocation& invocation) {
    const auto result = invocation.pass_on(operation_named("auto-unstick"));
    const Fields fields(result);
    std::string text;
    for (const auto& cleared : fields.items("cleared")) {
        const auto proposal = protocol::proposal_from(cleared);
        text += formatted("cleared {} {}: {}\n", proposal.id, proposal.kind, proposal.subject.printable_line());
    }
    invocation.print(result, text + fields.required_text("state") + '\n');
    if (const auto reason = fields.text("stopped_because"))
        throw Error(ExitCode::needs_operator, *reason);
    return ExitCode::done;
}

ExitCode propose(const Invocation& invocation) {
    json::object arguments;
    if (const auto file = invocation.arguments().text("file")) {
        if (!std::filesystem::is_regular_file(*file))
            throw Error(ExitCode::bad_usage, quoted_path(*file) + " is not a file");
        arguments["file"] = to_json(std::filesystem::absolute(*file).native());
    }
    const auto result = invocation.pass_on(operation_named("propose"), std::move(arguments));
    invocation.print(result, "");
    const auto reason = Fields(result).text("reason");
    if (!Fields(result).flag("allowed"))
        throw Error(ExitCode::refused, "the request was denied" + (reason ? ": " + *reason : ""));
    return ExitCode::done;
}

ExitCode last_message(const Invocation& invocation) {
    auto result = invocation.pass_on(operation_named("last-message"));
    const Fields fields(result);
    auto text = fields.required_text("text");
    if (!text.ends_with('\n'))
        text += '\n';
    const auto out = invocation.arguments().text("out");
    if (out == "-" || (!out && invocation.arguments().flag(json_parameter.name))) {
        invocation.print(result, reply_for_output(text));
        return ExitCode::done;
    }
    // The id is the agent's word, and must not be able to name another folder.
    auto id = fields.text("conversation_id").value_or(fields.required_text("name"));
    std::replace(id.begin(), id.end(), '/', '_');
    const Path file = out.value_or("MESSAGE_" + printable(id) + ".md");
    write_file(file, text);
    const auto lines = lines_of(text).size();
    result.get_object().insert({{"path", to_json(file.native())}, {"lines", lines}});
    invocation.print(
        result, formatted("{} {} written to {}\n", lines, lines == 1 ? "line" : "lines", printable(file.native())));
    return ExitCode::done;
}

ExitCode classify(const Invocation& invocation) {
    const auto arguments = invocation.arguments();
    const auto name = arguments.text("agent");
    if (!name)
        throw Error(ExitCode::bad_usage, "say whose screen it is, with --agent");
    const auto& catalog = invocation.context.catalog();
    // Reading with the built-in rules in place of the user's own would mislead whoever is trying them out.
    for (const auto& problem : catalog.problems()) {
        if (contains(problem, *name + ".json"))
            throw Error(ExitCode::bad_usage, problem);
    }
    const auto& agent = catalog.at(*name);
    const auto size = arguments.text("size");
    const auto file = arguments.required_text("file");
    auto screen = agents::screen_from_capture(file == "-" ? read_all(STDIN_FILENO, "standard input", largest_capture)
                                                          : read_file(file, largest_capture),
                                              size ? std::optional(parse_size(*size)) : std::nullopt);
    screen.title = arguments.text("title").value_or(screen.title);

    const auto reading = agents::classify(agent, screen);
    const auto dialog = reading.dialog ? std::optional(protocol::proposal_of(agent, *reading.dialog)) : std::nullopt;
    const json::object result{{"state", to_string(reading.state)},
                              {"dialog", dialog ? to_json(*dialog) : nullptr},
                              {"rule", reading.rule.empty() ? nullptr : to_json(reading.rule)},
                              {"draft", to_json(reading.draft.value_or(AgentText()))}};
    invocation.print(result, formatted("{}\n{}", to_string(reading.state), dialog ? proposal_text("", *dialog) : ""));
    return ExitCode::done;
}

ExitCode audit(const Invocation& invocation) {
    passed_on("audit", audit_text).run(invocation);
    // Not by asking the runtime, which would log in to each. A mistake in the config must not hide the record.
    bool omits_remotes = false;
    attempt([&] {
        omits_remotes = !invocation.arguments().find("session") && !invocation.context.config().remotes.empty();
    });
    if (omits_remotes)
        write_all(STDERR_FILENO,
                  "muntin: each remote keeps its own record; see `muntin audit --session REMOTE/NAME`\n");
    return ExitCode::done;
}

// Whatever goes wrong, the agent must see a hook that did nothing, and quickly.
ExitCode hook(const Invocation& invocation) {
    attempt([&] {
        const auto payload = read_all(STDIN_FILENO, "the payload", largest_hook_payload);
        protocol::RuntimeClient runtime(invocation.context.home(),
                                        {.may_start = false, .greeting_limit = std::chrono::milliseconds(500)});
        const auto reply = runtime.call(
            "hook", {{"host", invocation.arguments().required_text("host")}, {"payload", to_json(payload)}},
            Duration::max());
        print_text(reply.as_string());
    });
    return ExitCode::done;
}

Command gated(std::string_view name) {
    return command_for(
        name, [name](const Invocation& invocation) { return through_gate(invocation, operation_named(name)); });
}

} // namespace

std::vector<Command> agent_commands() {
    return {
        command_for("send", send,
                    {source_parameter,
                     stdin_parameter,
                     {"wait", Type::flag, "Then wait for its turn, as `wait --id` does"},
                     protocol::timeout_parameter}),
        command_for("wait", wait),
        passed_on("held", held_text),
        passed_on("withdraw",
                  [](const json::value& result) { return reply_for_output(Fields(result).required_text("text")); }),
        gated("interrupt"),
        gated("continue"),
        command_for("proposals", proposals),
        gated("approve"),
        gated("reject"),
        gated("answer"),
        gated("dismiss-survey"),
        command_for("propose", propose),
        command_for("auto-unstick", auto_unstick),
        command_for("last-message", last_message,
                    {{"out", Type::text, "Write it here, or print it with -; by default MESSAGE_<conversation>.md",
                      Use::option, "FILE"}}),
        passed_on("transcript", transcript_text),
        passed_on("explain", explanation_text),
        command_for("audit", audit),
        {{"classify",
          Access::read,
          "Say what state a saved screen shows",
          "tmux capture-pane -p -e | muntin classify --agent claude -",
          {{"file", Type::text, "A capture, plain or with colours; - reads standard input", Use::argument, "FILE"},
           {"agent", Type::text, "Whose rules to read it by", Use::option, "AGENT"},
           {"size", Type::text, "The screen's size; by default, that of the text", Use::option, "WxH"},
           {"title", Type::text, "The terminal's title at the time", Use::option, "TEXT"},
           json_parameter}},
         classify},
        {{.name = "hook", .parameters = {{"host", Type::text, "", Use::argument, "ID"}}}, hook},
    };
}

} // namespace muntin::cli
