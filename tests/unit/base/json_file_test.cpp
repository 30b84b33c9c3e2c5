#include "base/json_file.hpp"

#include <doctest/doctest.h>

namespace muntin {
namespace {

TEST_CASE("a settings file may have a BOM, comments and trailing commas") {
    const auto file = JsonNode::parse("\uFEFF{/* a */ \"names\": [\"x\", \"y\",], \"none\": null, // b\n} // end", "f");
    CHECK(file.at("names").texts() == std::vector<std::string>{"x", "y"});
    CHECK_FALSE(file.find("none"));
}

TEST_CASE("bad JSON is reported with its line and column") {
    CHECK_THROWS_WITH(JsonNode::parse("{\n  \"é\": tru }", "f"), doctest::Contains("f:2:8: not valid JSON"));
    CHECK_THROWS_WITH(JsonNode::parse("/* {}", "f"), doctest::Contains("f:1:6: not valid JSON"));
    CHECK_THROWS_WITH(JsonNode::parse(R"({"match": ".*\.py"})", "f"), doctest::Contains("write a backslash as"));
    CHECK_THROWS_WITH(JsonNode::parse("{ //", "f"), doctest::Contains("f:1:5: not valid JSON"));
    CHECK_THROWS_WITH(JsonNode::parse("{} x", "f"), doctest::Contains("f:1:4: not valid JSON"));
}

TEST_CASE("a file with no value is an empty object") {
    for (const auto* text : {"", " \r\n", "//", "/* a */ // b\n"})
        CHECK(JsonNode::parse(text, "f").members().empty());
}

TEST_CASE("a key may stand only once in each object, however it is spelled") {
    CHECK(JsonNode::parse(R"({"a": {"a": "a"}, "b": [{"a": 1}, {"a": "}"}], /* "a": */ "c": "b"})", "f").is_object());
    CHECK_THROWS_WITH(JsonNode::parse("{\"a\": {\"b\": 1},\n \"a\" /* again */ : 2}", "f"),
                      "f:2:2: the key \"a\" is here twice; join the two, or take one out");
    CHECK_THROWS_WITH(JsonNode::parse(R"([{"x": {"a": 1, "\u0061": 2}}])", "f"), doctest::Contains("f:1:17: the key"));
}

TEST_CASE("a wrong value is reported with its place and path") {
    const auto file = JsonNode::parse("{\"a\": \"\\\"]/*\", // \"b\"\n /* [ */ \"rules\": [1, {\"n\": 70}]}", "f");
    const auto rule = file.at("rules").items()[1];
    CHECK_THROWS_WITH(rule.at("n").integer(0, 9), "f:2:29: rules[1].n: expected a whole number from 0 to 9");
    CHECK_THROWS_WITH(rule.at("m"), "f:2:23: rules[1]: the key \"m\" is missing");
    CHECK_THROWS_WITH(rule.allow_keys({"x", "y"}), "f:2:29: rules[1].n: unknown key; the keys here are: x, y");
    CHECK_THROWS_WITH(file.at("a").choice({"on", "off"}), "f:1:7: a: '\"]/*' is not one of: on, off");
    CHECK_THROWS_WITH(file.items(), "f:1:1: expected a list in [ ]");
}

} // namespace
} // namespace muntin
