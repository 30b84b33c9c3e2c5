#include "cli/doctor.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/session_text.hpp"

namespace muntin::cli {
namespace {

using protocol::Fields;
using protocol::to_json;
using Rows = std::vector<std::vector<std::string>>;

void examine_target(const Call& call) {
    const auto report = call.context.runtime().call("examine", {{"target", call.target()}});
    const Fields fields(report);
    Rows rows{{"session", fields.required_text("name")}};
    for (const auto& [key, label] :
         {std::pair{"read", "can be read"}, {"type", "can be typed at"}, {"automate", "can be automated"}}) {
        const Fields ability(fields.at(key));
        rows.push_back({label, ability.flag("possible") ? "yes" : "no: " + ability.required_text("reason")});
    }
    call.print(report, table(rows));
}

void examine_setup(const Call& call) {
    auto& context = call.context;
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
    if (const auto failure = attempt([&] { context.config(); }))
        problems.emplace_back(failure->what());
    const auto config_file = context.options().config_file.value_or(context.home().config_file());
    rows.push_back({"agents", agents.empty() ? "none on PATH" : join(agents, ", ")});
    rows.push_back(
        {"config", config_file.native() + (std::filesystem::exists(config_file) ? "" : " (none; using the defaults)")});
    rows.push_back({"state", context.home().state_folder});
    for (const auto& problem : problems)
        rows.push_back({"problem", problem});

    const json::object report{{"multiplexer", to_json(chosen)},
                              {"pane", detection.here ? to_json(detection.here->pane.text) : nullptr},
                              {"candidates", candidates},
                              {"agents", to_json(agents)},
                              {"config", to_json(config_file.native())},
                              {"state", to_json(context.home().state_folder.native())},
                              {"problems", to_json(problems)}};
    call.print(report, table(rows));
}

} // namespace

ExitCode doctor(const Call& call) {
    call.arguments().find("target") ? examine_target(call) : examine_setup(call);
    return ExitCode::done;
}

} // namespace muntin::cli
