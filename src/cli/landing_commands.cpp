#include "base/counted.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/wall_time.hpp"
#include "cli/command.hpp"
#include "cli/session_text.hpp"
#include "client/landing/land.hpp"
#include "client/landing/worktrees.hpp"
#include "protocol/operations/viewing.hpp"

#include <unistd.h>

// Commands that end a task, by landing or discarding it, or that bring one back.
namespace muntin::cli {
namespace {

using protocol::Access;
using protocol::Parameter;
using Type = Parameter::Type;
using Use = Parameter::Use;

constexpr Parameter further_tasks{"more", Type::texts, "Further tasks, which are taken in turn", Use::optional_argument,
                                  "MORE"};

std::vector<std::string> tasks_named(const Invocation& invocation) {
    auto names = invocation.arguments().texts(further_tasks.name);
    names.insert(names.begin(), invocation.arguments().required_text("target"));
    return names;
}

// A caller that is not at a command line has only the result.
void tell(const Invocation& invocation, const std::string& text) {
    if (!invocation.result && !invocation.wants_json())
        print_text(printable(text) + '\n');
}

op::LandOptions land_options(const Invocation& invocation) {
    const auto arguments = invocation.arguments();
    op::LandOptions options{.message = arguments.text("message"),
                            .base = arguments.text("base"),
                            .keep = arguments.flag("keep"),
                            .ask_agent = arguments.flag("ask_agent")};
    int chosen = 0;
    for (const auto by : {op::LandBy::squash, op::LandBy::rebase, op::LandBy::merge, op::LandBy::pull_request}) {
        if (arguments.flag(op::flag_of(by)) && chosen++ == 0)
            options.by = by;
    }
    if (chosen > 1)
        throw Error(ExitCode::bad_usage, "choose one of --squash, --rebase, --merge and --pr");
    return options;
}

// Returns why the task did not land, if it did not.
std::optional<Error> report_landing(const Invocation& invocation, const op::Landed& landed) {
    const auto line = formatted("'{}' {}", landed.name, landed.summary);
    if (landed.succeeded())
        tell(invocation, line);
    for (const auto output : lines_of(landed.output.unescaped()))
        tell(invocation, std::string(output));
    if (landed.message)
        tell(invocation,
             formatted("the commit's message was {}; if that is what the hook objects to, give another with --message",
                       quoted_text(landed.message->unescaped())));
    for (const auto& note : landed.notes)
        tell(invocation, note);
    if (!landed.rivals.empty())
        tell(invocation, formatted("`muntin discard {}` ends the rest of its race",
                                   shell_line({landed.rivals.begin(), landed.rivals.end()})));
    if (landed.succeeded())
        return std::nullopt;
    return Error(line + (landed.asked_agent ? "; its agent has been asked to fix that"
                                            : "; --ask-agent hands that to its agent"));
}

// One task's failure does not stop the next. The command ends with the highest exit code among them.
ExitCode finish_all(const Invocation& invocation, const json::array& results, const std::vector<Error>& failures,
                    std::size_t asked) {
    if (!results.empty() || asked > 1)
        invocation.print(asked == 1 ? results.front() : json::value(results), "");
    if (failures.empty())
        return ExitCode::done;
    std::vector<std::string> causes;
    causes.reserve(failures.size());
    for (const auto& failure : failures)
        causes.emplace_back(failure.what());
    throw Error(std::ranges::max(failures, {}, &Error::code).code(), join(causes, "; "));
}

// Each alert takes the place of the one before, so the failures are kept for one alert at the end.
struct LandingAlerts {
    void note(const op::AlertLanding& alert) {
        if (alert.landed)
            client::send_alert(context, alert);
        else if (failures)
            failures->text += formatted("; {} {}", alert.session.name, alert.text);
        else
            failures = alert;
    }

    client::Context& context;
    std::optional<op::AlertLanding> failures;
};

ExitCode land_tasks(const Invocation& invocation) {
    auto& context = invocation.context;
    auto options = land_options(invocation);
    const auto names = tasks_named(invocation);
    // A name that is mistyped is heard of before anything lands.
    std::vector<protocol::SessionInfo> as_asked;
    as_asked.reserve(names.size());
    for (const auto& name : names)
        as_asked.push_back(context.runtime().call(op::Find{client::Context::target(name)}));
    const auto turns = invocation.arguments().integer("turns");

    // A server's terminal, if it has one, is not its caller's.
    const bool at_terminal = !invocation.result && ::isatty(STDERR_FILENO) != 0;
    LendTerminal lend_terminal;
    if (at_terminal && ::isatty(STDIN_FILENO) != 0)
        lend_terminal = [](const Callback& program) { program(); };

    auto alerts = invocation.arguments().flag("alert") ? std::optional(LandingAlerts{context}) : std::nullopt;
    json::array results;
    std::vector<Error> failures;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const auto& name = names[index];
        const auto show_progress = [&](const std::string& step) {
            if (at_terminal)
                remark(formatted("{}: {}", name, step));
        };
        op::Landed landed;
        auto session = as_asked[index];
        options.turns = turns.value_or(session.turns);
        auto failure = attempt([&] {
            session = context.runtime().call(op::Find{session.target()});
            landed = client::land(context, session, options, show_progress, lend_terminal);
        });
        if (alerts)
            alerts->note(client::alert_for(session, landed, failure));
        if (failure) {
            landed = {name, failure->code() == ExitCode::refused ? op::LandOutcome::refused : op::LandOutcome::failed,
                      failure->what()};
            failures.emplace_back(failure->code(), formatted("cannot land {}: {}", quoted_text(name), failure->what()));
        } else if (const auto setback = report_landing(invocation, landed)) {
            failures.push_back(*setback);
        }
        if (!failure || names.size() > 1)
            results.push_back(protocol::to_json(landed));
    }
    if (alerts && alerts->failures)
        client::send_alert(context, *alerts->failures);
    return finish_all(invocation, results, failures, names.size());
}

json::value report_move(const Invocation& invocation, const op::TrashMove& move, const std::string& ending = "") {
    tell(invocation, formatted("'{}' {}{}", move.name, move.summary, ending));
    for (const auto& note : move.notes)
        tell(invocation, note);
    return protocol::to_json(move);
}

ExitCode discard_tasks(const Invocation& invocation) {
    const auto names = tasks_named(invocation);
    json::array results;
    std::vector<Error> failures;
    for (const auto& name : names) {
        const auto failure = attempt([&] {
            const auto move = client::discard(invocation.context, name);
            results.push_back(report_move(invocation, move,
                                          formatted("; `muntin restore {}` brings it back", shell_line({move.name}))));
        });
        if (failure)
            failures.emplace_back(failure->code(),
                                  formatted("cannot discard {}: {}", quoted_text(name), failure->what()));
    }
    return finish_all(invocation, results, failures, names.size());
}

ExitCode restore_task(const Invocation& invocation) {
    const auto move = client::restore(invocation.context, invocation.arguments().required_text("name"));
    invocation.print(report_move(invocation, move), "");
    return ExitCode::done;
}

std::string state_in_words(const op::WorktreeEntry& entry) {
    constexpr std::int64_t day = 86400;
    if (!entry.kept_until)
        return std::string(protocol::name_of(entry.state));
    const auto days = std::max<std::int64_t>(0, (*entry.kept_until - (wall_time() / 1000) + day - 1) / day);
    return formatted("trash, {} left", counted(days, "day"));
}

ExitCode show_worktrees(const Invocation& invocation) {
    auto& context = invocation.context;
    const bool prunes = invocation.arguments().flag("prune");
    const auto entries = prunes ? client::prune_worktrees(context) : client::list_worktrees(context);
    std::vector<std::vector<std::string>> rows{{"NAME", "BRANCH", "STATE", "HOLDS", "PATH"}};
    for (const auto& entry : entries)
        rows.push_back({entry.name, entry.branch, state_in_words(entry), client::holdings_in_words(entry), entry.path});
    const auto* none = prunes ? "nothing is landed or in the trash\n" : "muntin has made no worktree\n";
    invocation.print(protocol::encoded(entries), entries.empty() ? none : table(rows));
    warn_of_remotes(context);
    return ExitCode::done;
}

} // namespace

std::vector<Command> landing_commands() {
    return {
        {{"land",
          Access::operate,
          "Commit a task's work, check it, put it on its base branch, and clear the task away",
          "muntin land api --message 'Fix the login redirect'",
          {{"target", Type::target, "A task's name, or REMOTE/NAME", Use::argument, "T"},
           further_tasks,
           {"squash", Type::flag, "As one commit (the default)"},
           {"rebase", Type::flag, "As its own commits, on top of the base"},
           {"merge", Type::flag, "As its own commits, and a merge commit"},
           {"pr", Type::flag, "Push it and open a pull request with gh, and keep the task"},
           {"message", Type::text, "For the commits that muntin makes; by default, from the task", Use::option, "M"},
           {"base", Type::text, "Land on this branch instead of the task's own base", Use::option, "BRANCH"},
           {"keep", Type::flag, "Keep its session, worktree and branch"},
           {"ask_agent", Type::flag, "Hand a conflict or a failed check to its agent"},
           {"alert", Type::flag, "Raise an alert that says how each landing ended"},
           {"turns", Type::integer, "Refuse if its agent has begun more turns than this", Use::option, "N"},
           json_parameter}},
         land_tasks},
        {{"discard",
          Access::operate,
          "End a task that is not wanted, and move its worktree and branch to the trash",
          "muntin discard api",
          {{"target", Type::target, "A task's name, REMOTE/NAME, or a name from `worktrees`", Use::argument, "T"},
           further_tasks,
           json_parameter}},
         discard_tasks},
        {{"restore",
          Access::operate,
          "Bring back a task that was discarded or landed, with all its files",
          "muntin restore api",
          {{"name", Type::text, "Its name, as `worktrees` gives it", Use::argument, "TRASHED"}, json_parameter}},
         restore_task},
        {{"worktrees",
          Access::read,
          "List the worktrees that muntin made, with what each holds, and the trash",
          "muntin worktrees",
          {{"prune", Type::flag, "Empty the trash, and move there the worktrees that are landed and not in use"},
           json_parameter}},
         show_worktrees},
    };
}

} // namespace muntin::cli
