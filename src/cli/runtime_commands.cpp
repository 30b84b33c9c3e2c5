#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/session_text.hpp"
#include "client/left_behind.hpp"
#include "protocol/remote_link.hpp"
#include "relay/relay.hpp"

// The runtime's operations as commands: the table gives the parameters, and this gives the text.
namespace muntin::cli {
namespace {

using protocol::Fields;
using protocol::Parameter;
using protocol::session_from;

std::string nothing(const json::value&) {
    return "";
}

std::string line_if_any(const std::string& text) {
    return text.empty() ? "" : text + '\n';
}

std::string diff_text(const json::value& result) {
    const Fields fields(result);
    return AgentText(fields.required_text("text")).printable_block() +
           (fields.flag("cut") ? "[cut here; `git diff` shows the rest]\n" : "");
}

// A status bar should go on working while the config is being edited.
std::optional<int> cap_of(client::Context& context) {
    std::optional<int> cap;
    attempt([&] { cap = context.config().max_live; });
    return cap;
}

ExitCode list(const Invocation& invocation) {
    const auto result = invocation.pass_on(protocol::operation_named("list"));
    if (!invocation.arguments().flag("summary"))
        warn_of_remotes(invocation.context);
    if (invocation.arguments().flag(json_parameter.name)) {
        invocation.print(result, "");
    } else {
        const auto sessions = protocol::sessions_from(result.as_array());
        print_text(invocation.arguments().flag("summary")
                       ? protocol::summary_of(sessions, cap_of(invocation.context)) + '\n'
                       : session_table(sessions));
    }
    return ExitCode::done;
}

ExitCode stop_session(const Invocation& invocation, std::string_view operation) {
    const auto result = invocation.pass_on(protocol::operation_named(operation));
    remark(client::kept_prompts(session_from(result)));
    invocation.print(result, "");
    return ExitCode::done;
}

ExitCode control_runtime(const Invocation& invocation) {
    const auto verb = invocation.arguments().required_text("verb");
    if (verb != "start" && verb != "stop" && verb != "status")
        throw Error(ExitCode::bad_usage, "say `muntin runtime start`, `stop` or `status`");
    auto& runtime = invocation.context.runtime();
    if (verb == "stop" && runtime.connect_if_running()) {
        runtime.call("runtime-stop");
        runtime.wait_for_disconnection(after(std::chrono::seconds(10)));
    }
    if (verb == "stop" || (verb == "status" && !runtime.connect_if_running())) {
        invocation.print(json::object{{"running", false}, {"pid", nullptr}, {"live_sessions", nullptr}},
                         verb == "stop" ? "" : "the runtime is not running\n");
        return ExitCode::done;
    }
    const auto status = runtime.call(verb == "start" ? "runtime-start" : "runtime-status");
    const Fields fields(status);
    invocation.print(status, formatted("the runtime is running: pid {}, {} live\n", fields.integer("pid").value_or(0),
                                       fields.integer("live_sessions").value_or(0)));
    return ExitCode::done;
}

} // namespace

std::vector<Command> runtime_commands() {
    return {
        command_for("list", list, {{"summary", Parameter::Type::flag, "Print one line, for a status bar"}}),
        passed_on("status", [](const json::value& result) { return session_details(session_from(result)); }),
        passed_on("read", [](const json::value& result) { return Fields(result).required_text("text"); }),
        passed_on("keys", nothing),
        command_for("stop", [](const Invocation& invocation) { return stop_session(invocation, "stop"); }),
        command_for("archive", [](const Invocation& invocation) { return stop_session(invocation, "archive"); }),
        passed_on("remove",
                  [](const json::value& result) {
                      return line_if_any(client::kept_worktree(result)) + line_if_any(client::unsent_prompts(result));
                  }),
        passed_on("close-all", nothing),
        passed_on("diff", diff_text),
        passed_on("adopt", [](const json::value& result) { return session_from(result).name + '\n'; }),
        passed_on("release", [](const json::value& result) { return line_if_any(client::unsent_prompts(result)); }),
        {{"runtime",
          protocol::Access::drive,
          "Start, stop or ask about the background process; sessions outlive it",
          "muntin runtime status",
          {{"verb", Parameter::Type::text, "start, stop or status", Parameter::Use::argument, "VERB"}, json_parameter}},
         control_runtime},
        {{.name = protocol::relay_command},
         [](const Invocation& invocation) {
             relay::run(invocation.context.options());
             return ExitCode::done;
         }},
    };
}

} // namespace muntin::cli
