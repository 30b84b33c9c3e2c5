#include "adapters/detection.hpp"
#include "base/text.hpp"
#include "support/eventually.hpp"
#include "support/tmux_server.hpp"

#include <doctest/doctest.h>

using namespace muntin;
using namespace muntin::adapters;

TEST_CASE("tmux opens, types at, reads, focuses and closes a pane") {
    const test::Scratch scratch;
    const test::TmuxServer server(scratch);
    const auto here = resolve_pane_target("main:0.0", scratch.environment());
    const auto tmux = connect(here.server, {scratch.environment()});
    const auto pane = tmux->open(here.pane, {.command = {"cat"}, .folder = scratch.path()});
    tmux->type(pane, "typed ");
    tmux->paste(pane, "pasted");
    const auto panes = tmux->list();
    CHECK(test::eventually([&] { return contains(tmux->read(panes).at(1).value(), "typed pasted"); }));
    tmux->focus(tmux->open(pane, {.placement = Placement::tab, .command = {"cat"}}), pane);
    CHECK(server.expand("main:", "#{pane_id}") == "%2");
    CHECK_THROWS_WITH(tmux->open(pane, {.percent = 5, .command = {"cat"}}), doctest::Contains("no room"));
    tmux->close(pane);
    CHECK_FALSE(tmux->read(panes).at(1));
    CHECK_THROWS_WITH(tmux->type(pane, "x"), "pane %1 has gone");
    auto other = here.server;
    other.identity += "0";
    CHECK_THROWS_WITH(connect(other, {scratch.environment()})->close(here.pane), doctest::Contains("has gone"));
    CHECK(server.panes().size() == 2);
}
