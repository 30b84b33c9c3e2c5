#include "bench/end_to_end/sections.hpp"
#include "bench/end_to_end/stage.hpp"
#include "bench/end_to_end/waiting.hpp"

namespace muntin::bench {
namespace {

using namespace std::chrono_literals;

struct Load {
    double cpu_percent = 0;
    double wake_ups_per_second = 0;
};

// Made when a period starts.
class Meter {
public:
    explicit Meter(const Stage& stage) : m_stage(stage), m_before(stage.processes().usage()), m_start(Clock::now()) {}

    const Product& product() const { return m_stage.product(); }
    Load load() const {
        const Usage now = m_stage.processes().usage();
        const double elapsed = milliseconds(Clock::now() - m_start);
        return {100 * milliseconds(now.cpu - m_before.cpu) / elapsed,
                1000 * static_cast<double>(now.wake_ups - m_before.wake_ups) / elapsed};
    }

private:
    const Stage& m_stage;
    Usage m_before;
    Deadline m_start;
};

Load load_of_spinners(Stage& stage, Duration period) {
    // Spread over the spinner's period, as those of separate programs would be.
    for (int session = 0; session < stage.sessions(); ++session)
        stage.probe(session).ask("spin " + std::to_string(static_cast<double>(session) / stage.sessions()));
    pause_for(200ms);
    const Meter meter(stage);
    pause_for(period);
    const Load load = meter.load();
    for (int session = 0; session < stage.sessions(); ++session)
        stage.probe(session).ask("rest");
    return load;
}

} // namespace

Tables measure_background(const Settings& settings) {
    Table table{"In the background, with 30 sessions"};
    Row& spinning = table.add_row("CPU with a spinner at 20 Hz in each, %", {Target::Kind::at_most, {{"tmux", 0.5}}});
    Row& idle_cpu = table.add_row("CPU when idle, %", {});
    Row& wake_ups = table.add_row("Wake-ups a second when idle", {Target::Kind::zero});
    const Duration period = settings.quick ? 500ms : 2s;
    auto stages = stage_all(settings.products, many_sessions);
    for (int run = 0; run < settings.runs(); ++run)
        for (Stage& stage : stages)
            spinning.add(stage.product(), load_of_spinners(stage, period).cpu_percent);

    // Idle products do not disturb each other, so they share one period, long enough to catch a slow poll.
    pause_for(2s);
    const std::vector<Meter> meters(stages.begin(), stages.end());
    pause_for(settings.quick ? 1s : 10s);
    for (const Meter& meter : meters) {
        const Load load = meter.load();
        idle_cpu.add(meter.product(), load.cpu_percent);
        wake_ups.add(meter.product(), load.wake_ups_per_second);
    }
    return {table};
}

} // namespace muntin::bench
