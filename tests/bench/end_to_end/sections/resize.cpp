#include "bench/end_to_end/sections.hpp"
#include "bench/end_to_end/stage.hpp"
#include "bench/end_to_end/waiting.hpp"

namespace muntin::bench {

Tables measure_resize(const Settings& settings) {
    // What a product puts off is done by then. Two of these are over the 250 ms that tmux leaves between resizes.
    constexpr Duration rest = std::chrono::milliseconds(160);
    Table table{"Resize with 1,000 / 100,000 lines of history, ms"};
    // A quarter is allowed for noise, since each resize wakes several processes.
    Row& row =
        table.add_row("From the terminal's resize to what the program then prints", {Target::Kind::growth, {}, 1.25});
    auto products = settings.products;
    std::erase_if(products, [](const Product& product) { return !product.keeps_history(); });
    std::list<Stage> stages;
    for (const int lines : {1000, 100'000}) {
        for (const Product& product : products) {
            Stage& stage = stages.emplace_back(product, StageOptions{.history_lines = lines});
            stage.display().set_flooded(true);
            stage.fill_history(0, stage.scratch().write("log", log_of(settings.seed, lines + session_size.rows)));
            stage.mark_screen("");
            stage.display().set_flooded(false);
        }
    }
    for (int round = 0; round < (settings.quick ? 2 : 16); ++round) {
        for (Stage& stage : stages) {
            const std::string glyph = fresh_glyph();
            stage.probe().ask("on-resize \r" + glyph);
            const auto resize = [&] { stage.display().widen(round % 2 ? 20 : -20); };
            row.add(stage.product(), milliseconds(stage.display().time_until_shown(glyph, resize)),
                    stage.options().history_lines);
            pause_for(rest);
        }
    }
    return {table};
}

} // namespace muntin::bench
