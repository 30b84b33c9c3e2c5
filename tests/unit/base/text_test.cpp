#include "base/text.hpp"

#include "base/geometry.hpp"

#include <doctest/doctest.h>

using namespace muntin;

TEST_CASE("printable text holds nothing that a terminal would act on") {
    CHECK(printable("a\x1b[2J\n\u009b\xff日本") == "a\\x1b[2J\\n\\u009b\\xff日本");
    CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == "\\u202e");
}

TEST_CASE("long text in a message is cut between characters") {
    CHECK(quoted_text(std::string(199, 'a') + "日本") == "'" + std::string(199, 'a') + "...'");
}

TEST_CASE("a size is two numbers within the limit") {
    CHECK(parse_size("120x40") == Size{120, 40});
    for (const char* bad : {"", "80", "0x24", "80x-1", "80x24x1", "2001x24", "80 x 24", "99999999999x1"})
        CHECK_THROWS_WITH(parse_size(bad), doctest::Contains("is not a size"));
}
