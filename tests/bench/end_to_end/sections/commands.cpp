#include "base/error.hpp"
#include "base/json_file.hpp"
#include "base/text.hpp"
#include "bench/end_to_end/sections.hpp"
#include "bench/end_to_end/waiting.hpp"
#include "bench/end_to_end/ways.hpp"
#include "support/locations.hpp"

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

// An agent runs its own hooks, and those of anybody else are ignored.
double time_hook(Stage& stage, const std::string& host) {
    const Arguments words{test::test_file("data/agents/claude/hooks/statusLine.json"), "muntin", "hook", host};
    return milliseconds(std::chrono::nanoseconds(std::stoll(stage.probe(1).ask("time " + join(words, "\t")))));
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

Tables measure_commands(const Settings& settings) {
    const Product* ours = settings.find("built-in");
    const Product* peer = settings.find("tmux");
    if (!ours || !peer)
        return {};
    Stage muntin(*ours, {.sessions = many_sessions, .as_agents = true});
    const Stage tmux(*peer, many_sessions);
    CommandLine commands(muntin);
    const std::string name = session_name(1);
    const std::string host = JsonNode::parse(commands.call("status", {{"target", name}}), "status").at("id").text();
    const std::string glyph = fresh_glyph();
    muntin.probe(1).ask("print \x1b[?2004h" + glyph);

    Table table{"Commands with 30 agents, beside `tmux list-panes -a`, ms"};
    const auto compare = [&](const std::string& label, const std::function<double()>& measure) {
        Row& row = table.add_row(label, {Target::Kind::at_most, {{"tmux", 2}}});
        for (int call = 0; call < (settings.quick ? 10 : 100); ++call) {
            row.add(*peer, milliseconds_of([&] { tmux.run({"tmux", "list-panes", "-a"}); }));
            row.add(commands.column(), measure());
        }
    };
    compare("`list --json`", [&] { return time_call(commands, "list", {}, session_name(many_sessions - 1)); });
    compare("`status --json`", [&] { return time_call(commands, "status", {{"target", name}}, "claude"); });
    compare("`read`", [&] { return time_call(commands, "read", {{"target", name}}, glyph); });
    compare("`keys`", [&] { return time_call(commands, "keys", {{"target", name}, {"keys", json::array{"x"}}}, ""); });
    compare("A hook", [&] { return time_hook(muntin, host); });
    if (!JsonNode::parse(commands.call("status", {{"target", name}}), "status").find("model"))
        throw Error("the hook was not heard");
    return {table};
}

Tables measure_split(const Settings& settings) {
    Table table{"From a command to the first paint of its pane, ms"};
    Row& row = table.add_row("`muntin split`; `tmux split-window`", {Target::Kind::at_most, {{"tmux", 3}}});
    // The first session makes way for the shell, and the second is there to be opened.
    auto stages = stage_all(tmux_and("split", settings), {.sessions = 2});
    for (Stage& stage : stages) {
        stage.run({"tmux", "kill-pane", "-a", "-t", "%0"});
        stage.run({"tmux", "respawn-pane", "-k", "-t", "%0", "-c", stage.scratch().path(), "/bin/sh", "-i"});
    }
    for (int call = 0; call < (settings.quick ? 3 : 21); ++call)
        for (Stage& stage : stages)
            row.add(stage.product(), milliseconds(time_split(stage)));
    return {table};
}

} // namespace muntin::bench
