#include "base/text.hpp"
#include "bench/end_to_end/sections.hpp"
#include "bench/end_to_end/stage.hpp"
#include "bench/end_to_end/waiting.hpp"

#include <algorithm>

namespace muntin::bench {
namespace {

constexpr Duration key_interval = std::chrono::milliseconds(30);
// The products take short turns, so that a busy spell of the machine falls on them all.
constexpr int keys_per_turn = 10;

void type_a_turn(Stage& stage, Row& row) {
    std::vector<std::string> glyphs(keys_per_turn);
    std::ranges::generate(glyphs, fresh_glyph);
    stage.probe().ask("print \r\x1b[K");
    stage.probe().ask("echo " + join(glyphs, ""));
    Duration latency{};
    for (const std::string& glyph : glyphs) {
        pause_for(key_interval - latency);
        latency = stage.display().time_until_shown(glyph, [&] { stage.display().type("x"); });
        row.add(stage.product(), milliseconds(latency));
    }
}

} // namespace

Tables measure_keys(const Settings& settings) {
    Table table{"Key to glyph, ms"};
    Row& median = table.add_row("Median", {Target::Kind::at_most, {{"dtach", 1.25}}});
    auto stages = stage_all(settings.products, 1);
    for (int turn = 0; turn < (settings.quick ? 2 : 40); ++turn)
        for (Stage& stage : stages)
            type_a_turn(stage, median);
    table.rows.push_back({"99th percentile", {Target::Kind::none, {{"dtach"}}}, 0.99, median.samples});
    return {table};
}

} // namespace muntin::bench
