#include "base/format.hpp"
#include "cli/agent_text.hpp"
#include "cli/prompt_text.hpp"
#include "cli/session_text.hpp"

// Standing orders for the runtime: yolo, and prompts that are staged.
namespace muntin::cli {
namespace {

using protocol::Access;
using protocol::Fields;
using protocol::operation_named;
using protocol::Parameter;
using protocol::to_json;
using Type = Parameter::Type;
using Use = Parameter::Use;

// The runtime is in another folder than we are.
json::object absolute_workspace(const Invocation& invocation) {
    const auto folder = invocation.arguments().text("workspace");
    if (!folder || folder->empty())
        return {};
    return {{"workspace", to_json(std::filesystem::absolute(*folder).native())}};
}

std::string orders_text(const json::value& result) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& value : Fields(result).items("orders")) {
        const Fields order(value);
        const auto until = order.number("until");
        rows.push_back({order.flag("on") ? "on" : "off",
                        order.required_text("scope") + (order.text("name") ? ' ' + *order.text("name") : "")});
        if (until)
            rows.back().push_back("until " + local_time(*until));
        if (order.flag("unattended"))
            rows.back().emplace_back("unattended");
    }
    const auto covered = Fields(result).texts("sessions");
    if (rows.empty() && covered.empty())
        return "off\n";
    return table(rows) + formatted("covers {}\n", covered.empty() ? "no session now" : join(covered, ", "));
}

std::string denials_text(const json::value& result) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& value : Fields(result).items("denied")) {
        const Fields denial(value);
        rows.push_back({local_time(denial.number("time").value_or(0)), denial.required_text("session"),
                        quoted_text(denial.text("subject").value_or("")), denial.required_text("reason")});
    }
    return rows.empty() ? "" : "denied while unattended, in the last 24 hours:\n" + table(rows);
}

ExitCode yolo(const Invocation& invocation) {
    const auto verb = invocation.arguments().required_text("verb");
    if (verb != "start" && verb != "stop" && verb != "status")
        throw Error(ExitCode::bad_usage, "say start, stop or status, not " + quoted_text(verb));
    if (verb != "start" && invocation.arguments().find("for"))
        throw Error(ExitCode::bad_usage, "--for goes only with start");
    if (verb != "start" && invocation.arguments().flag("unattended"))
        throw Error(ExitCode::bad_usage, "--unattended goes only with start");
    const auto result = invocation.pass_on(operation_named("yolo-" + verb), absolute_workspace(invocation));
    invocation.print(result, orders_text(result) + denials_text(result));
    return ExitCode::done;
}

ExitCode prepare_prompt(const Invocation& invocation) {
    auto arguments = absolute_workspace(invocation);
    arguments["text"] = to_json(prompt_text(invocation));
    const auto result = invocation.pass_on(operation_named("prepare-prompt"), std::move(arguments));
    const Fields fields(result);
    const auto place = printable(fields.required_text("place"));
    if (fields.flag("staged"))
        invocation.print(result,
                         formatted("staged for {}{}\n", place, fields.flag("replaced") ? ", in place of another" : ""));
    else
        invocation.print(result,
                         formatted("{} for {}\n", fields.flag("replaced") ? "cleared" : "nothing was staged", place));
    return ExitCode::done;
}

ExitCode editor_helper(const Invocation& invocation) {
    constexpr std::size_t largest_draft = 1 << 20;
    const auto file = std::filesystem::absolute(invocation.arguments().required_text("file"));
    // The agent's own tools have the same editor, and a prompt must not become the message of a commit.
    const auto is_gits = [](const Path& folder) { return std::filesystem::is_regular_file(folder / "HEAD"); };
    if (is_gits(file.parent_path()) || is_gits(file.parent_path().parent_path()))
        throw Error(ExitCode::refused, "this editor only hands prompts to an agent; give git its message with -m");
    const auto draft = std::filesystem::is_regular_file(file) ? read_file(file, largest_draft) : "";

    auto& runtime = invocation.context.runtime();
    json::object arguments{{"folder", to_json(std::filesystem::current_path().native())},
                           {"draft", to_json(std::string(trimmed(draft)))}};
    if (const auto session = invocation.arguments().text("session"))
        arguments["target"] = client::Context::target(*session);
    const auto taken = runtime.call("take-staged", std::move(arguments));
    const auto text = Fields(taken).required_text("text");
    if (const auto failure = attempt([&] { write_file(file, text); })) {
        const auto place = Fields(taken).required_text("place");
        runtime.call("prepare-prompt", {{place.starts_with('/') ? "workspace" : "target", place}, {"text", text}});
        throw Error(formatted("{}; the prompt stays staged", failure->what()));
    }
    return ExitCode::done;
}

Command yolo_command() {
    auto command = command_for("yolo-start", yolo);
    auto& operation = command.operation;
    operation.name = "yolo";
    operation.parameters.insert(operation.parameters.begin(),
                                {"verb", Type::text, "start, stop or status", Use::argument, "VERB"});
    return command;
}

} // namespace

std::vector<Command> automation_commands() {
    return {
        yolo_command(),
        command_for("prepare-prompt", prepare_prompt, {source_parameter, stdin_parameter}),
        {{"editor-helper",
          Access::drive,
          "As an agent's external editor, write the staged prompt into its file, once",
          "VISUAL='muntin editor-helper' muntin new api --profile claude",
          {{"file", Type::text, "The file that the agent wants edited", Use::argument, "FILE"},
           {"session", Type::target, "Take this session's prompt; by default, that of the one it runs in", Use::option,
            "T"}}},
         editor_helper},
    };
}

} // namespace muntin::cli
