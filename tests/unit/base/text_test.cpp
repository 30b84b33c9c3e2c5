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

TEST_CASE("any byte is treated amid plain text as it is alone") {
    for (int value = 0; value < 256; ++value) {
        const std::string byte(1, static_cast<char>(value));
        CHECK(valid_utf8("ab" + byte + "cd") == "ab" + valid_utf8(byte) + "cd");
        CHECK(printable("ab" + byte + "cd") == "ab" + printable(byte) + "cd");
        CHECK((printable(byte) == byte) == (value >= ' ' && value <= '~'));
    }
}
