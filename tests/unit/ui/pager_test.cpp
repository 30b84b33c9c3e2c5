#include "ui/dashboard/tabs.hpp"
#include "ui/viewport.hpp"
#include "vt/line_text.hpp"
#include "vt/painter.hpp"
#include "vt/terminal.hpp"

#include <doctest/doctest.h>

#include <ostream>

using namespace muntin;
using namespace muntin::ui;

namespace {

constexpr Size size{24, 4};

std::vector<vt::Line> lines(std::string_view text) {
    Page page;
    add_lines(page, text);
    return set_in_lines(page, size.columns, {});
}

template <typename View>
std::string drawn(View& view) {
    vt::Canvas canvas(size);
    view.place({{}, size});
    view.draw(canvas);
    std::string bytes;
    vt::Painter({}).paint(canvas, {}, bytes);
    vt::Terminal terminal(size);
    terminal.feed(bytes);
    return vt::to_text(terminal.image().rows, vt::Markup::plain, vt::Wrapping::keep_rows);
}

Pager pager_of(std::string_view text) {
    Pager pager;
    pager.place({{}, size});
    pager.replace_from(0, lines(text));
    return pager;
}

} // namespace

TEST_CASE("a view that is scrolled back keeps its place, counts new lines, and scrolls on through them") {
    Viewport view;
    view.show({size, lines("e\nf\ng\nh")});
    view.place({{}, size});
    view.look_back(lines("a\nb\nc\nd"));
    view.scroll(-2);
    CHECK(drawn(view) == "c      ⋯ +2 older lines\nd\ne\nf           ⋯ +2 more ↓\n");
    view.show({size, lines("h\ni\nj\nk")});
    view.add_departed(lines("e\nf\ng"));
    CHECK(drawn(view) == "c      ⋯ +2 older lines\nd\ne\nf            ⋯ +3 new ↓\n");
    view.scroll(4);
    CHECK(drawn(view) == "g      ⋯ +6 older lines\nh\ni\nj            ⋯ +1 new ↓\n");
    view.scroll(1);
    CHECK(drawn(view) == "h\ni\nj\nk\n");
}

TEST_CASE("a cropped screen gives up the blank stretch above its composer before the words above that") {
    Viewport view;
    vt::ScreenImage screen{{size.columns, 10}, lines("a\nb\nreply\n\n\n\n\n\n\n> x")};
    screen.cursor = {{3, 9}};
    view.show(screen);
    view.place({{}, size});
    CHECK(drawn(view) == "b\nreply\n\n> x\n");
    CHECK(view.cursor().position == Point{3, 3});
    CHECK(view.to_screen({0, 1}) == Point{0, 2});
    CHECK(view.to_screen({0, 3}) == Point{0, 9});
    view.look_back({});
    CHECK(drawn(view).ends_with("\nreply\n\n> x\n"));

    screen.rows = lines("a\nb\nc\nd\ne\nf\ng\n\n\n> x");
    view.show(screen);
    view.go_live();
    CHECK(drawn(view) == "g\n\n\n> x\n");
}

TEST_CASE("a search counts its matches, wraps, and scrolls to each") {
    auto pager = pager_of("Ring one\n\n\n\n\n\n\nring two\n\n\n\n\n\n\nlast ring");
    pager.search("ring");
    CHECK(pager.matches() == MatchCount{1, 3});
    pager.step_to_match(-1);
    CHECK(pager.matches() == MatchCount{3, 3});
    CHECK(contains(drawn(pager), "last ring"));
    pager.step_to_match(-1);
    CHECK(contains(drawn(pager), "ring two"));
    pager.search("Ring");
    CHECK(pager.matches() == MatchCount{1, 1});
    CHECK(contains(drawn(pager), "Ring one"));
    pager.search("onering");
    pager.step_to_match(1);
    CHECK(pager.matches() == MatchCount());
}

TEST_CASE("a match may cross a wrapped row, and is placed by columns") {
    TextSearch search(lines("日本語の the quick brown fox jumps"));
    search.find("brown fox");
    REQUIRE(search.count() == 1);
    search.find("quick brown");
    REQUIRE(search.count() == 1);
    CHECK(search.columns(0, 0).from == 13);
    CHECK(search.first_from(1) == 0);
    CHECK(search.columns(0, 1).to == 5);
}

TEST_CASE("a selection in either direction gives its text, with wrapped rows joined") {
    auto pager = pager_of("日本語の the quick brown fox\nnext line");
    pager.start_selection({3, 2});
    pager.extend_selection({2, 0});
    CHECK(pager.take_selection() == "本語の the quick brown fox\nnext");
}

TEST_CASE("a transcript shows prompts, calls, results and cost, and an agent's controls stay text") {
    const auto turns = protocol::parse_json(R"([{"cost_usd": 0.25, "entries": [
        {"kind": "prompt", "text": "list"}, {"kind": "tool_call", "tool": "Bash", "text": "ls"},
        {"kind": "tool_result", "text": "a\tb"}, {"kind": "reply", "text": "\u001b[2Jdone"}]}])");
    const auto text =
        vt::to_text(set_in_lines(transcript_page(protocol::from_json<op::Transcript::Result>(turns)), 40, {}),
                    vt::Markup::plain, vt::Wrapping::keep_rows);
    CHECK(text == "❯ list\n\n● Bash  ls\n  │ a    b\n\n" + printable("\x1b[2Jdone") + "\n── $0.2500 ──\n");
}
