#include "cli/doctor.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/session_text.hpp"
#include "client/wrapping.hpp"
#include "ui/appearance.hpp"

namespace muntin::cli {
namespace {

using protocol::Fields;
using protocol::to_json;
using Rows = std::vector<std::vector<std::string>>;

// Each needs the agent's files or processes, or a way from the agent back to us.
std::vector<std::string> lacked_when_wrapped() {
    return {"hooks, so dialogs are read and answered from the screen alone", "transcript, last-message, model and cost",
            "its conversation on resume, and fork", "the muntin command and MUNTIN_SESSION inside"};
}

std::string terminal_warning(std::string_view whose) {
    return formatted(R"(the "wrap" of {} has -i without -t, so its program gets no terminal; write -it)",
                     quoted_text(whose));
}

void examine_target(const Invocation& invocation) {
    auto report = invocation.context.runtime().call("examine", {{"target", invocation.target()}});
    const Fields fields(report);
    Rows rows{{"session", fields.required_text("name")}};
    for (const auto& [key, label] :
         {std::pair{"read", "can be read"}, {"type", "can be typed at"}, {"automate", "can be automated"}}) {
        const Fields ability(fields.at(key));
        rows.push_back({label, ability.flag("possible") ? "yes" : "no: " + ability.required_text("reason")});
    }
    const auto wrap = fields.texts("wrap");
    const auto lacks = wrap.empty() ? wrap : lacked_when_wrapped();
    for (const auto& lack : lacks)
        rows.push_back({"lacks", lack});
    const auto warning =
        client::lacks_terminal(wrap) ? std::optional(terminal_warning(fields.required_text("name"))) : std::nullopt;
    if (warning)
        rows.push_back({"problem", *warning});
    report.get_object()["lacks"] = to_json(lacks);
    report.get_object()["problem"] = to_json(warning);
    invocation.print(report, table(rows));
}

json::array examine_remotes(client::Context& context, Rows& rows, std::vector<std::string>& problems) {
    json::array remotes;
    if (const auto failure = attempt([&] {
            remotes = context.runtime().call("remotes", {{"check", true}}).as_array();
        }))
        problems.emplace_back(failure->what());
    for (const auto& each : remotes) {
        const Fields remote(each);
        rows.push_back({"remote", formatted("{} ({}): {}", remote.required_text("name"), remote.required_text("ssh"),
                                            remote.flag("reachable") ? "connected" : "unreachable")});
        if (const auto noise = remote.text("login_prints"))
            rows.push_back({"  note", "its login script prints " + quoted_text(*noise) + ", which is skipped"});
        if (const auto problem = remote.text("problem"))
            problems.push_back(*problem);
    }
    return remotes;
}

void examine_setup(const Invocation& invocation) {
    auto& context = invocation.context;
    const auto& detection = context.detection();
    const auto chosen = detection.here ? std::optional(detection.here->server.kind) : std::nullopt;
    Rows rows{{"multiplexer", chosen.value_or("none; sessions open in the built-in pane")}};
    json::array candidates;
    for (const auto& [kind, reason, unresponsive] : detection.verdicts) {
        rows.push_back({"  " + kind, (kind == chosen ? "chosen: " : "not chosen: ") + reason});
        candidates.push_back(json::object{{"kind", kind}, {"chosen", kind == chosen}, {"reason", to_json(reason)}});
    }

    std::vector<std::string> agents;
    for (const auto& agent : context.catalog().agents()) {
        if (find_program(agent.command, own_environment()))
            agents.push_back(agent.name);
    }
    auto problems = context.catalog().problems();
    std::vector<std::string> wrapped;
    const auto failure = attempt([&] {
        for (const auto& notice : context.notices())
            problems.push_back(notice);
        ui::check_appearance(context.config());
        for (const auto& profile : context.config().profiles) {
            if (!profile.wrapping.wrap.empty())
                wrapped.push_back(profile.name);
            if (client::lacks_terminal(profile.wrapping.wrap))
                problems.push_back(terminal_warning(profile.name));
        }
    });
    if (failure)
        problems.emplace_back(failure->what());
    if (const auto damaged = context.home().damaged_folder(); std::filesystem::exists(damaged))
        problems.push_back("a damaged database was set aside in " + quoted_path(damaged) +
                           "; delete that when you are done with it");
    const auto config_file = context.config_file();
    rows.push_back({"agents", agents.empty() ? "none on PATH" : join(agents, ", ")});
    rows.push_back(
        {"config", config_file.native() + (std::filesystem::exists(config_file) ? "" : " (none; using the defaults)")});
    rows.push_back({"state", context.home().state_folder});
    if (!wrapped.empty()) {
        rows.push_back({"wrapped", join(wrapped, ", ")});
        for (const auto& lack : lacked_when_wrapped())
            rows.push_back({"  lacks", lack});
    }
    const auto remotes =
        failure || context.config().remotes.empty() ? json::array() : examine_remotes(context, rows, problems);
    for (const auto& problem : problems)
        rows.push_back({"problem", problem});

    const json::object report{{"multiplexer", to_json(chosen)},
                              {"pane", detection.here ? to_json(detection.here->pane.text) : nullptr},
                              {"candidates", candidates},
                              {"agents", to_json(agents)},
                              {"config", to_json(config_file.native())},
                              {"state", to_json(context.home().state_folder.native())},
                              {"wrapped", to_json(wrapped)},
                              {"remotes", remotes},
                              {"problems", to_json(problems)}};
    invocation.print(report, table(rows));
}

} // namespace

ExitCode doctor(const Invocation& invocation) {
    invocation.arguments().find("target") ? examine_target(invocation) : examine_setup(invocation);
    return ExitCode::done;
}

} // namespace muntin::cli
