#include "protocol/value_limit.hpp"

#include <doctest/doctest.h>

using namespace muntin::protocol;

TEST_CASE("values are counted at every depth, and not inside text") {
    for (const auto* four : {"[1,2,3,4]", "[[[[0]]]]", R"({"a":[1,2],"b":3})", R"(["\\",",,[{","\",,,",0])"}) {
        INFO(four);
        CHECK(parse_limited(four, 4) == parse_json(four));
        CHECK_THROWS_WITH(parse_limited(four, 3), doctest::Contains("JSON values"));
    }
}
