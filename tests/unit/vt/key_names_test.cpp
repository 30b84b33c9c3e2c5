#include "vt/key_names.hpp"

#include <doctest/doctest.h>

using namespace muntin::vt;

TEST_CASE("a key can be named in several ways") {
    for (const char* name : {"C-q", "c-Q", "Ctrl-Q", "CTRL+q"})
        CHECK(parse_key(name) == KeyEvent{'q', modifier::control});
    CHECK(parse_key("btab") == parse_key("Shift-Tab"));
    CHECK(parse_key("S-a") == KeyEvent{'A'});
    CHECK(parse_key("M--") == KeyEvent{'-', modifier::alt});
    CHECK(parse_key("F") == KeyEvent{'F'});
    CHECK(parse_key("f5") == KeyEvent{key::f1 + 4});
}

TEST_CASE("what names no key is refused") {
    for (const char* name : {"", "C-", "X-a", "ab", "F0", "F36", "Foo", "--", "\xff"})
        CHECK_FALSE(parse_key(name));
}

TEST_CASE("a key's name reads back as the key") {
    for (const char* name :
         {"Ctrl-Q", "Shift-Tab", "x", "X", "+", "é", "Space", "Alt-x", "Ctrl-Alt-Shift-F12", "Super-Up"})
        CHECK(key_name(parse_key(name).value()) == name);
}

TEST_CASE("text is typed a character at a time") {
    CHECK(keys_for_text("A漢\r\n") == std::vector<KeyEvent>{{'A'}, {U'漢'}, {key::enter}, {'j', modifier::control}});
}
