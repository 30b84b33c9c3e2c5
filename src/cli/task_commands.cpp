#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/prompt_text.hpp"
#include "cli/starting.hpp"
#include "client/check.hpp"
#include "client/folder_programs.hpp"
#include "client/new_task.hpp"
#include "client/program_output.hpp"
#include "client/set_up.hpp"
#include "protocol/operations/control.hpp"
#include "protocol/operations/viewing.hpp"

// Commands that start a task, and work in its folder.
namespace muntin::cli {
namespace {

using protocol::Access;
using protocol::target_parameter;
using Type = protocol::Parameter::Type;
using Use = protocol::Parameter::Use;

std::string task_prompt(const Invocation& invocation) {
    const auto given = invocation.arguments().text("prompt");
    auto other = prompt_text(invocation);
    if (given.has_value() == other.has_value())
        throw Error(ExitCode::bad_usage, "give one prompt: in quotes, or with --text, --source or --stdin");
    return other ? *std::move(other) : checked_prompt(*given);
}

ExitCode start_task(const Invocation& invocation) {
    const auto arguments = invocation.arguments();
    const op::TaskOptions options{.prompt = task_prompt(invocation),
                                  .name = arguments.text("name"),
                                  .branch = arguments.text("branch"),
                                  .profiles = arguments.texts("profile"),
                                  .base = arguments.text("base"),
                                  .folder = arguments.text("cwd"),
                                  .default_folder = default_folder(invocation.context)};
    const CommandControl control(invocation);
    const auto started = client::start_tasks(invocation.context, options, control);
    std::string names;
    for (const auto& task : started) {
        names += task.name + '\n';
        std::ranges::for_each(task.notices, control.on_notice);
    }
    invocation.print(started.size() == 1 ? to_json(started.front()) : protocol::encoded(started), names);
    return ExitCode::done;
}

template <void (*run)(client::Context&, const protocol::SessionInfo&)>
ExitCode run_in_folder(const Invocation& invocation, const std::string& action) {
    auto& runtime = invocation.context.runtime();
    runtime.call(op::RequireOperator{action});
    run(invocation.context, runtime.call(op::Find{invocation.target()}));
    return ExitCode::done;
}

ExitCode check_work(const Invocation& invocation) {
    auto& context = invocation.context;
    const auto session = context.runtime().call(op::Find{invocation.target()});
    const bool in_words = !invocation.result && !invocation.wants_json();
    client::PlainOutput output;
    const auto show = [&](std::string_view bytes) { print_text(in_words ? output.take(bytes) : ""); };
    client::CheckResult result;
    const CommandControl control(invocation);
    // The check has a process group of its own, which Ctrl-C would leave running.
    control.cancellation.run([&] { result = client::required_check(context, session, show); });
    show(output.ends_line() ? "" : "\n");

    invocation.print(client::report_of(result), formatted("{}: {}\n", session.name, client::verdict_of(result)));
    if (!result.passed() && invocation.arguments().flag("ask_agent")) {
        client::send_failure(context, session, result);
        remark(in_words ? formatted("'{}' has been asked to fix it", session.name) : "");
    }
    return result.passed() ? ExitCode::done : ExitCode::failed;
}

ExitCode set_up(const Invocation& invocation) {
    const auto words = invocation.arguments().texts(rest_name);
    const auto count = invocation.arguments().integer("count").value_or(0);
    if (count < 1 || count >= std::ssize(words))
        throw Error(ExitCode::bad_usage, "this command is muntin's own; `muntin resume` runs a set-up again");
    client::set_up_and_become(invocation.context, {words.begin(), words.begin() + count},
                              {words.begin() + count, words.end()});
}

} // namespace

std::vector<Command> task_commands() {
    return {
        {{"task",
          Access::drive,
          "Start an agent on a prompt, in a new branch and worktree of its own",
          "muntin task 'Fix the login redirect'",
          {{"prompt", Type::text, "What the agent should do", Use::optional_argument, "PROMPT"},
           {"text", Type::text, "The prompt, given as an option", Use::option, "TEXT"},
           source_parameter,
           stdin_parameter,
           {"name", Type::text, "What to call it, or REMOTE/NAME; by default, after the prompt", Use::option, "NAME"},
           {"branch", Type::text, "What to call its branch; by default, its name", Use::option, "BRANCH"},
           {"profile", Type::texts, "The agent's profile; give several for a race, with one task each", Use::option,
            "PROFILE"},
           {"base", Type::text, "The branch to start from and land on; by default, the repository's default branch",
            Use::option, "BRANCH"},
           {"cwd", Type::text, "A folder in the repository, or REMOTE:DIR; by default, this one", Use::option, "DIR"},
           json_parameter}},
         start_task},
        {{"shell", Access::operate, "Run your shell in a session's folder", "muntin shell api", {target_parameter}},
         [](const Invocation& invocation) { return run_in_folder<client::run_shell_in>(invocation, "shell"); }},
        {{"edit", Access::operate, "Open a session's folder in your editor", "muntin edit api", {target_parameter}},
         [](const Invocation& invocation) { return run_in_folder<client::run_editor_in>(invocation, "edit"); }},
        {{"check",
          Access::drive,
          "Run the project's check command on a session's work",
          "muntin check api",
          {target_parameter, {"ask_agent", Type::flag, "If it fails, send the failure to the agent"}, json_parameter}},
         check_work},
        {{.name = client::set_up_command,
          .parameters = {{"count", Type::integer, "", Use::argument, "COUNT"}, {rest_name, Type::data}}},
         set_up},
    };
}

} // namespace muntin::cli
