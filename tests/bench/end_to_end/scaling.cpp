#include "bench/end_to_end/scaling.hpp"

#include "bench/end_to_end/waiting.hpp"
#include "support/mock_agent.hpp"

#include <fstream>

namespace muntin::bench {

ScalingStep::ScalingStep(const Product& product, StageOptions options, Table& table, int step, int rounds)
    : m_stage(product, options), m_table(table), m_step(step), m_rounds(rounds) {
    test::install_mock_agents(m_stage.scratch());
    start("api", {"--", "mock"});
    await_agent("ready");
}

void ScalingStep::time(const std::string& label, const Call& call) {
    if (m_ways.empty())
        m_ways = all_ways_into(m_stage);
    for (int round = 0; round < m_rounds; ++round) {
        for (const auto& way : m_ways) {
            if (!way->offers(call.operation))
                continue;
            call.before();
            row(label).add(way->column(), time_call(*way, call.operation, call.arguments, call.expected), m_step);
        }
    }
}

void ScalingStep::time_command(const std::string& label, const Arguments& arguments, const Callback& before) {
    for (int round = 0; round < m_rounds; ++round) {
        before();
        const auto start = Clock::now();
        m_stage.run(Arguments{"muntin"} + arguments);
        row(label).add(CommandLine(m_stage).column(), milliseconds(Clock::now() - start), m_step);
    }
}

void ScalingStep::time_cold_start(const std::string& label) {
    CommandLine commands(m_stage);
    for (int round = 0; round < m_rounds; ++round) {
        stop_runtime();
        row(label).add(commands.column(), time_call(commands, "list", {}, "ready"), m_step);
    }
}

void ScalingStep::time_in_dashboard(const std::string& label, const std::function<Duration()>& measure) {
    for (int round = 0; round < m_rounds; ++round)
        row(label).add({"dashboard", "Dashboard"}, milliseconds(measure()), m_step);
}

void ScalingStep::stop_runtime() {
    m_ways.clear();
    m_stage.hide();
    m_stage.run({"muntin", "runtime", "stop"});
}

void ScalingStep::start(const std::string& name, const Arguments& rest) {
    m_stage.run(Arguments{"muntin", "new", name} + rest);
    m_stage.at_end({"muntin", "remove", name});
}

Duration ScalingStep::open_dashboard(const std::string& session, const std::string& text) {
    m_stage.hide();
    const auto start = Clock::now();
    m_stage.show({"muntin", "--multiplexer", "none", "dashboard", "--focus", session}, dashboard_size);
    m_stage.display().time_until_shown(text, [] {});
    const auto elapsed = Clock::now() - start;
    time_keys("\x11", "\x1b");
    return elapsed;
}

Duration ScalingStep::time_keys(std::string_view keys, const std::string& awaited) {
    pause_for(key_interval);
    return m_stage.display().time_until_shown(awaited, [&] { m_stage.display().type(keys); });
}

Duration ScalingStep::time_lone_key(std::string_view key, const std::string& awaited) {
    pause_for(ui::typing_pause);
    return time_keys(key, awaited) - ui::typing_pause;
}

void ScalingStep::order_agent(const json::object& order) const {
    std::ofstream(m_stage.scratch().path() / "api.orders") << protocol::json_text(order) << '\n';
}

void ScalingStep::await_agent(const std::string& state) const {
    m_stage.run({"muntin", "wait", "api", "--state", state});
}

} // namespace muntin::bench
