#include "client/check.hpp"

#include "base/format.hpp"
#include "base/log.hpp"
#include "base/process.hpp"
#include "base/standby.hpp"
#include "base/stream.hpp"
#include "base/text.hpp"
#include "client/program_output.hpp"
#include "client/project.hpp"
#include "git/workspace.hpp"
#include "protocol/operations/prompts.hpp"

namespace muntin::client {

std::optional<CheckResult> run_check(Context& context, const Path& folder, const OutputHandler& on_output) {
    if (const auto distrust = ignored_setting(context, folder, "check"))
        throw Error(ExitCode::refused, *distrust);
    CheckResult result{.command = project_config(context, folder).check};
    if (result.command.empty())
        return std::nullopt;

    const auto top = git::checkout_of(folder);
    auto output = make_pipe();
    Condition ended;
    const Process process({.arguments = result.command,
                           .environment = environment_in(context, top),
                           .folder = top,
                           .output = output.write_end.number(),
                           .errors = output.write_end.number()},
                          [&](ExitStatus) { ended.notify(); });
    output.write_end = {};
    // The check has a session of its own, so no Ctrl-C or hang-up that ends us would reach it.
    const Standby ender("muntin-check", R"(kill -s KILL -- "-$1")", {std::to_string(process.pid())});
    const auto on_data = [&](std::string_view bytes) {
        result.output += bytes;
        if (result.output.size() > 2 * kept_output)
            result.output = std::string(last_lines(result.output, kept_output));
        if (on_output)
            on_output(bytes);
    };
    Stream reader(std::move(output.read_end), {.on_data = on_data});
    // A server that it leaves running keeps the pipe open, so the end of the output is not waited for.
    ended.wait_until([&] { return process.exit_status().has_value(); });
    reader.read_pending();
    result.exit_code = process.exit_status()->code;
    return result;
}

std::optional<CheckResult> check_session(Context& context, const protocol::SessionInfo& session,
                                         const OutputHandler& on_output) {
    if (session.remote) {
        const auto report = context.runtime().call(op::RemoteCheck{session.target()});
        if (report && on_output)
            on_output(report->output);
        return report ? std::optional(CheckResult{report->command, report->exit_code, report->output}) : std::nullopt;
    }
    const auto folder = existing_folder_of(session);
    // The row stops saying "running" when this connection closes, however we end.
    auto connection = context.separate_connection();
    Condition shown;
    std::string tree;
    connection.on_event([&](const json::value& event) {
        tree = protocol::from_json<std::string>(event);
        shown.notify();
    });
    const Task hold([&] {
        best_effort("show a check as running", [&] { connection.call(op::HoldCheck{session.target()}); });
        shown.notify();
    });
    shown.wait();
    auto result = run_check(context, folder, on_output);
    if (result)
        context.runtime().call(op::NoteCheck{session.target(), result->passed(), tree});
    return result;
}

CheckResult required_check(Context& context, const protocol::SessionInfo& session, const OutputHandler& on_output) {
    if (auto result = check_session(context, session, on_output))
        return *std::move(result);
    throw Error(ExitCode::bad_usage,
                R"(the project has no check; put one such as "check": ["npm", "test"] in its muntin.json)");
}

op::CheckReport report_of(const CheckResult& result) {
    return {result.passed(), result.exit_code, result.command, valid_utf8(last_lines(result.output, kept_output))};
}

std::string verdict_of(const CheckResult& result) {
    return result.passed() ? "the check passed" : formatted("the check failed with exit code {}", result.exit_code);
}

void send_failure(Context& context, const protocol::SessionInfo& session, const CheckResult& failure) {
    context.runtime().call(op::Send{session.target(), prompt_about(failure)}).check();
}

std::string prompt_about(const CheckResult& failure) {
    auto prompt = formatted("The project's check, `{}`, failed with exit code {}. Find the cause and fix it.",
                            printable(shell_line(failure.command)), failure.exit_code);
    const auto quote = quoted_output(failure.output);
    return quote.empty() ? prompt : prompt + " Its output ended with:\n\n" + quote;
}

} // namespace muntin::client
