#include "terminal_probe.hpp"

using namespace muntin;
using namespace muntin::test;
using namespace muntin::vt;

namespace {

std::string numbered_lines(int count, const std::string& tail = "", const std::string& ending = "\r\n") {
    std::string text;
    for (int number = 0; number < count; ++number)
        text.append(std::to_string(number)).append(tail).append(ending);
    return text;
}

std::string joined_text(const Terminal& terminal) {
    auto text = to_text(history_and_screen(terminal), Markup::plain, Wrapping::join);
    return text.erase(text.find_last_not_of('\n') + 1) + '\n';
}

} // namespace

TEST_CASE("history holds rows just as the screen showed them") {
    auto terminal = terminal_after({12, 2}, "\033[1;38;2;1;2;3;58;5;7ma漢e\u0301\033]8;;one\ab\033[mc\033]8;;two\ad"
                                            "\033]8;;one\ae\033]8;;\a wraps\033[44m\033[K\033[m");
    const auto rows = terminal.image().rows;
    terminal.feed("\n\n");
    CHECK(terminal.history() == rows);
}

TEST_CASE("history is cut to the newest rows that fit in so much memory, at any width") {
    auto terminal = terminal_after({1000, 1}, numbered_lines(100, std::string(990, 'a')));
    const auto newest = [&](int count) { return terminal.history({}, count); };
    CHECK(terminal.history({}, SIZE_MAX, 9500) == newest(8));
    terminal.resize({500, 1});
    CHECK(terminal.history({}, SIZE_MAX, 2000) == newest(3));
    CHECK(terminal.history({}, SIZE_MAX, 100).empty());
}

TEST_CASE("history is read from a mark, newest rows first to be kept") {
    auto terminal = terminal_after({4, 1}, numbered_lines(3));
    const auto mark = terminal.history_end();
    CHECK(terminal.history(mark).empty());
    terminal.feed("a\r\nb\r\nc\r\n");
    CHECK(barred(terminal.history(mark)) == "a|b|c");
    CHECK(barred(terminal.history(mark, 2)) == "b|c");
    CHECK(barred(terminal.history({}, 4)) == "2|a|b|c");
    terminal.feed("\033[3Jd\r\n");
    CHECK(barred(terminal.history(mark)) == "d");
    CHECK(terminal.history_erasures() == 1);
}

TEST_CASE("history keeps its newest lines, and fewer when they are huge") {
    const auto rows = terminal_after({8, 1}, numbered_lines(9000), {.history_lines = 3000}).history();
    REQUIRE(rows.size() == 3000);
    CHECK(rows.front().text == "6000");
    CHECK(rows.back().text == "8999");
    CHECK(terminal_after({8, 1}, numbered_lines(9), {.history_lines = 0}).history().empty());

    const auto linked = "\033]8;;" + std::string(4000, 'u') + "\a" + numbered_lines(1000);
    const auto huge = terminal_after({8, 1}, linked, {.history_lines = 1000}).history();
    CHECK(huge.size() > 200);
    CHECK(huge.size() < 300);
    CHECK(huge.back().text == "999");
}

TEST_CASE("rows that leave a region go to history only if it starts at the top") {
    const std::string rows = "a\r\nb\r\nc";
    CHECK(barred(history_and_screen(terminal_after({4, 3}, rows + "\033[1;2r\033[2H\nd"))) == "a|b|d|c");
    CHECK(terminal_after({4, 3}, rows + "\033[2;3r\033[3H\n").history().empty());
    CHECK(terminal_after({4, 3}, rows + "\033[H\033[M\033[2J").history().empty());
}

TEST_CASE("long lines appear once each and rejoin, whatever the width") {
    const std::string tail = " " + std::string(100, 'x') + " 漢字 👩\u200D💻 " + std::string(30, 'y');
    auto terminal = terminal_after({100, 24}, numbered_lines(500, tail));
    for (const Size size : {Size{60, 24}, {160, 50}, {60, 10}, {1, 1}, {7, 30}, {160, 24}}) {
        terminal.resize(size);
        CHECK(joined_text(terminal) == numbered_lines(500, tail, "\n"));
        CHECK(terminal.cursor().position == Point{0, size.rows - 1});
        for (const Line& row : terminal.history({}, 200))
            REQUIRE(columns_of(row) <= std::max(size.columns, 2));
    }
    CHECK(history_and_screen(terminal).size() == 501);
}

TEST_CASE("a line of any length survives a resize") {
    const auto line = numbered_lines(9000, ",", "");
    auto terminal = terminal_after({100, 5}, line);
    terminal.resize({73, 9});
    CHECK(joined_text(terminal) == line + '\n');
}

TEST_CASE("the cursor stays by its character through a resize") {
    auto terminal = terminal_after({6, 4}, "top\r\n$ abcdefg\033[2D");
    terminal.resize({4, 4});
    CHECK(shown(terminal) == "top|$ ab|cdef|g");
    CHECK(terminal.cursor().position == Point{3, 2});
    terminal.resize({20, 4});
    CHECK(terminal.cursor().position == Point{7, 1});
    terminal.feed("\033[2C");
    terminal.resize({9, 4});
    terminal.feed("h");
    CHECK(shown(terminal) == "top|$ abcdefg|h");
}

TEST_CASE("a full screen that grows takes rows back from history, and a cleared one does not") {
    auto terminal = terminal_after({4, 4}, numbered_lines(5) + "$");
    terminal.resize({4, 2});
    CHECK(shown(terminal) == "4|$");
    terminal.resize({4, 5});
    CHECK(shown(terminal) == "1|2|3|4|$");
    CHECK(barred(terminal.history()) == "0");
    terminal.feed("\033[H\033[2J$");
    terminal.resize({4, 6});
    CHECK(shown(terminal) == "$");
}

TEST_CASE("a coloured margin makes no extra rows when the screen narrows") {
    auto terminal = terminal_after({9, 4}, "\033[44ma\033[K\r\nb\033[K\033[m\r\nc");
    terminal.resize({3, 4});
    CHECK(shown(terminal) == "a|b|c");
}

TEST_CASE("the main screen is reflowed under the alternate one, which is only cut") {
    auto terminal = terminal_after({6, 3}, "abcdefgh\033[?1049h\033[H123456");
    terminal.resize({3, 3});
    CHECK(shown(terminal) == "123");
    terminal.feed("\033[?1049li");
    CHECK(shown(terminal) == "abc|def|ghi");
}

TEST_CASE("rows that are plain, or nearly, come back from history as they were") {
    for (const std::string row :
         {"", "a", "plain", "é", "e\u0301", "漢", "\033[1mbold", "\033]8;;u\alink", "\033[1\"qkept"}) {
        auto terminal = terminal_after({6, 1}, row);
        const auto rows = terminal.image().rows;
        terminal.feed("\n");
        CHECK(terminal.history() == rows);
    }
}
