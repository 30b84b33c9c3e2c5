#include "base/format.hpp"
#include "cli/agent_text.hpp"
#include "cli/prompt_text.hpp"
#include "cli/session_text.hpp"
#include "protocol/operations/automation.hpp"

// Standing orders for the runtime: yolo, and prompts that are staged.
namespace muntin::cli {
namespace {

using protocol::Access;
using protocol::declare;
using protocol::Parameter;
using Type = Parameter::Type;
using Use = Parameter::Use;

BOOST_DEFINE_ENUM_CLASS(YoloVerb, start, stop, status)

// The runtime is in another folder than we are.
template <typename Op>
Op with_absolute_workspace(const Invocation& invocation) {
    auto request = invocation.request<Op>();
    if (request.workspace && !request.workspace->empty())
        request.workspace = std::filesystem::absolute(*request.workspace);
    return request;
}

std::string grants_text(const op::YoloState& state) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& grant : state.orders) {
        rows.push_back({grant.on ? "on" : "off",
                        std::string(protocol::name_of(grant.scope)) + (grant.name ? ' ' + *grant.name : "")});
        if (grant.until)
            rows.back().push_back("until " + local_time(*grant.until));
        if (grant.unattended)
            rows.back().emplace_back("unattended");
    }
    const std::vector<std::string> covered(state.sessions.begin(), state.sessions.end());
    if (rows.empty() && covered.empty())
        return "off\n";
    return table(rows) + formatted("covers {}\n", covered.empty() ? "no session now" : join(covered, ", "));
}

std::string denials_text(const std::vector<op::YoloDenial>& denials) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& denial : denials)
        rows.push_back({local_time(denial.time), denial.session, quoted_text(denial.subject), denial.reason});
    return rows.empty() ? "" : "denied while unattended, in the last 24 hours:\n" + table(rows);
}

ExitCode yolo(const Invocation& invocation) {
    const auto verb = protocol::value_named<YoloVerb>(invocation.arguments().required_text("verb"));
    if (verb != YoloVerb::start && invocation.arguments().find("for"))
        throw Error(ExitCode::bad_usage, "--for goes only with start");
    if (verb != YoloVerb::start && invocation.arguments().flag("unattended"))
        throw Error(ExitCode::bad_usage, "--unattended goes only with start");
    auto& runtime = invocation.context.runtime();
    if (verb == YoloVerb::status) {
        const auto report = runtime.call(with_absolute_workspace<op::YoloStatus>(invocation));
        invocation.print(report, grants_text(report) + denials_text(report.denied));
    } else {
        const auto state = verb == YoloVerb::start ? runtime.call(with_absolute_workspace<op::YoloStart>(invocation))
                                                   : runtime.call(with_absolute_workspace<op::YoloStop>(invocation));
        invocation.print(state, grants_text(state));
    }
    return ExitCode::done;
}

ExitCode prepare_prompt(const Invocation& invocation) {
    auto request = with_absolute_workspace<op::PreparePrompt>(invocation);
    request.text = prompt_text(invocation);
    const auto result = invocation.context.runtime().call(request);
    const auto place = printable(result.place);
    if (result.staged)
        invocation.print(result, formatted("staged for {}{}\n", place, result.replaced ? ", in place of another" : ""));
    else
        invocation.print(result, formatted("{} for {}\n", result.replaced ? "cleared" : "nothing was staged", place));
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
    op::TakeStaged request{.folder = std::filesystem::current_path(), .draft = std::string(trimmed(draft))};
    if (const auto session = invocation.arguments().text("session"))
        request.target = client::Context::target(*session);
    const auto taken = runtime.call(request);
    if (const auto failure = attempt([&] { write_file(file, taken.text); })) {
        op::PreparePrompt again{.text = taken.text};
        taken.place.starts_with('/') ? void(again.workspace = taken.place) : void(again.target = taken.place);
        runtime.call(again);
        throw Error(formatted("{}; the prompt stays staged", failure->what()));
    }
    return ExitCode::done;
}

Command yolo_command() {
    auto command = command_for(declare<op::YoloStart>(), yolo);
    auto& operation = command.operation;
    operation.name = "yolo";
    operation.parameters.insert(operation.parameters.begin(), {"verb", Type::text, "start, stop or status",
                                                               Use::argument, "VERB", protocol::names_of<YoloVerb>});
    return command;
}

} // namespace

std::vector<Command> automation_commands() {
    return {
        yolo_command(),
        command_for(declare<op::PreparePrompt>(), prepare_prompt, {source_parameter, stdin_parameter}),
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
