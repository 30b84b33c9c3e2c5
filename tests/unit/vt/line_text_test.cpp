#include "vt/line_text.hpp"

#include <doctest/doctest.h>

using namespace muntin::vt;

namespace {

Line line_of(std::string_view text, bool wraps = false) {
    Line line{.wraps = wraps};
    append_text(line, text);
    return line;
}

} // namespace

TEST_CASE("text is measured in whole characters") {
    CHECK(columns_of("") == 0);
    CHECK(columns_of("a漢b") == 4);
    CHECK(columns_of("e\u0301\u0323") == 1);
    CHECK(columns_of("👩\u200D💻") == 2);
    CHECK(columns_of("👍🏽") == 2);
    CHECK(columns_of("🇯🇵🇫🇷🇩") == 5);
    CHECK(columns_of("➡") == 1);
    CHECK(columns_of("➡\uFE0F") == 2);
    CHECK(columns_of("⌚\uFE0E") == 1);
    CHECK(columns_of("1\uFE0F\u20E3") == 2);
    CHECK(columns_of("a\uFE0F") == 1);
    CHECK(columns_of("\u1112\u1161\u11AB") == 2);
}

TEST_CASE("controls and invalid bytes become replacement characters") {
    CHECK(line_of("a\033\xff\xc2\x9b\xed\xa0z\xe2\x82").text == "a\uFFFD\uFFFD\uFFFD\uFFFD\uFFFDz\uFFFD");
}

TEST_CASE("a cluster is a run of its own") {
    const Line line = line_of("abe\u0301c漢字");
    REQUIRE(line.runs.size() == 4);
    CHECK(line.runs[1] == Run{.bytes = 3, .count = 1});
    CHECK(line.runs[3] == Run{.bytes = 6, .count = 2, .width = 2});
    CHECK(columns_of(line) == 8);
}

TEST_CASE("a prefix is cut between characters") {
    CHECK(fitting_prefix("a漢b", 2) == "a");
    CHECK(fitting_prefix("a👩\u200D💻b", 3) == "a👩\u200D💻");
    CHECK(fitting_prefix("abc", 0).empty());
    CHECK(fitting_prefix("abc", 9) == "abc");
}

TEST_CASE("wrapped rows are kept or joined, without trailing blanks") {
    const std::vector lines{line_of("one ", true), line_of("two ", true), line_of("  "), line_of("three", true)};
    CHECK(to_text(lines, Markup::plain, Wrapping::keep_rows) == "one\ntwo\n\nthree\n");
    CHECK(to_text(lines, Markup::plain, Wrapping::join) == "one two\nthree\n");
}

TEST_CASE("a line with markup starts and ends unstyled") {
    Line line = line_of("a");
    append_text(line, "b  ", {.foreground = Color::indexed(9)});
    CHECK(to_text({&line, 1}, Markup::ansi, Wrapping::join) == "a\033[91mb\033[0m\n");
}

TEST_CASE("plain text is appended in one piece as it would be a character at a time") {
    for (const std::string before : {"", "x", "e\u0301", "漢"}) {
        for (const std::string text : {"a", "a ~b"}) {
            Line whole;
            append_text(whole, before);
            Line slowly = whole;
            append_text(whole, text);
            // A format character is dropped, but only by the path that looks at each.
            append_text(slowly, "\u202e" + text);
            CHECK(whole == slowly);
        }
    }
}
