#pragma once

#include "bench/end_to_end/ways.hpp"
#include "ui/dashboard/typing_guard.hpp"

namespace muntin::bench {

// For ten times the input. A quarter more is allowed for noise, and for caches that the larger input outgrows.
inline const Target linear_growth{Target::Kind::growth, {}, 12.5};

// One step of a table of growth: a stage with a scripted agent named "api", and every way into it.
class ScalingStep {
public:
    // An operation, and what its answer must hold.
    struct Call {
        std::string_view operation;
        json::object arguments;
        std::string expected;
        // It is not timed.
        Callback before = [] {};
    };

    ScalingStep(const Product& product, StageOptions options, Table& table, int step, int rounds);

    Stage& stage() { return m_stage; }

    // Times it through each way that offers it.
    void time(const std::string& label, const Call& call);
    // For what only a command on this machine offers.
    void time_command(
        const std::string& label, const Arguments& arguments, const Callback& before = [] {});
    // Times a `list` that must start a runtime.
    void time_cold_start(const std::string& label);
    // `measure` gives one sample.
    void time_in_dashboard(const std::string& label, const std::function<Duration()>& measure);

    // With every client that would start another.
    void stop_runtime();
    // Starts a session, which is removed at the end.
    void start(const std::string& name, const Arguments& rest);
    // Starts another dashboard with that session selected, and waits until it shows `text`.
    Duration open_dashboard(const std::string& session, const std::string& text);
    Duration time_keys(std::string_view keys, const std::string& awaited);
    // For a key that must stand alone. The fixed pause that it waits out is not counted.
    Duration time_lone_key(std::string_view key, const std::string& awaited);
    void order_agent(const json::object& order) const;
    void await_agent(const std::string& state) const;

private:
    Row& row(const std::string& label) { return m_table.add_row(label, linear_growth); }

    Stage m_stage;
    Table& m_table;
    int m_step;
    int m_rounds;
    std::vector<std::unique_ptr<Way>> m_ways;
};

} // namespace muntin::bench
