#include "base/error.hpp"
#include "base/json_file.hpp"
#include "base/text.hpp"
#include "bench/end_to_end/sections.hpp"
#include "bench/end_to_end/stage.hpp"
#include "bench/end_to_end/waiting.hpp"

#include <algorithm>

namespace muntin::bench {
namespace {

constexpr Duration typing_pause = std::chrono::milliseconds(100);

// tmux, and the one way of viewing muntin that the section is about, as far as they were asked for.
std::vector<Product> tmux_and(std::string_view muntin_view, const Settings& settings) {
    auto products = settings.products;
    std::erase_if(products,
                  [&](const Product& product) { return product.name != "tmux" && product.name != muntin_view; });
    return products;
}

Duration time_listing(const Stage& stage) {
    const bool muntin = stage.product().is_muntin();
    const auto start = Clock::now();
    const std::string listing =
        stage.run(muntin ? Arguments{"muntin", "list", "--json"} : Arguments{"tmux", "list-panes", "-a"});
    const Duration elapsed = Clock::now() - start;
    if ((muntin ? JsonNode::parse(listing, "the listing").items().size() : lines_of(listing).size()) != many_sessions)
        throw Error(stage.product().program + " did not list every session");
    return elapsed;
}

// The command is typed at a shell in pane %0, as a user would type it. Timed from Enter.
Duration time_split(Stage& stage) {
    const std::string glyph = fresh_glyph();
    if (stage.product().is_muntin()) {
        stage.probe(1).ask("print \r" + glyph);
        stage.display().type("muntin split " + session_name(1));
    } else {
        stage.scratch().write("glyph", glyph);
        stage.display().type("tmux split-window -h cat glyph -");
    }
    pause_for(typing_pause);
    const Duration elapsed = stage.display().time_until_shown(glyph, [&] { stage.display().type("\r"); });
    pause_for(typing_pause);
    stage.run({"tmux", "kill-pane", "-a", "-t", "%0"});
    return elapsed;
}

} // namespace

Tables measure_listing(const Settings& settings) {
    Table table{"Listing 30 sessions, ms"};
    Row& row = table.add_row("`muntin list --json`; `tmux list-panes -a`", {Target::Kind::at_most, {{"tmux", 2}}});
    const auto stages = stage_all(tmux_and("built-in", settings), many_sessions);
    for (int call = 0; call < (settings.quick ? 10 : 200); ++call)
        for (const Stage& stage : stages)
            row.add(stage.product(), milliseconds(time_listing(stage)));
    return {table};
}

Tables measure_split(const Settings& settings) {
    Table table{"From a command to the first paint of its pane, ms"};
    Row& row = table.add_row("`muntin split`; `tmux split-window`", {Target::Kind::at_most, {{"tmux", 3}}});
    // The first session makes way for the shell, and the second is there to be opened.
    auto stages = stage_all(tmux_and("in-tmux", settings), 2);
    for (Stage& stage : stages)
        stage.run({"tmux", "respawn-pane", "-k", "-t", "%0", "-c", stage.scratch().path(), "/bin/sh", "-i"});
    for (int call = 0; call < (settings.quick ? 3 : 21); ++call)
        for (Stage& stage : stages)
            row.add(stage.product(), milliseconds(time_split(stage)));
    return {table};
}

} // namespace muntin::bench
