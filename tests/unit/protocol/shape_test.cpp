#include "protocol/shape.hpp"

#include <doctest/doctest.h>

using namespace muntin;
using namespace muntin::protocol;

namespace {

BOOST_DEFINE_ENUM_CLASS(Shade, light, dark)

struct Pot {
    std::string label;
    int litres = 5;
    static constexpr std::array<std::string_view, 1> null_when_empty{"label"};
};
BOOST_DESCRIBE_STRUCT(Pot, (), (label, litres))

struct PaintPot : Pot {
    Shade shade = Shade::light;
    std::optional<bool> for_;
    std::vector<Pot> spares;
};
BOOST_DESCRIBE_STRUCT(PaintPot, (Pot), (shade, for_, spares))

std::string rewritten(std::string_view text) {
    return json_text(to_json(from_json<PaintPot>(parse_json(text))));
}

} // namespace

TEST_CASE("a described struct comes back from its JSON whole, with the fields of its base") {
    const std::string text =
        R"({"label":"a","litres":2,"shade":"dark","for":true,"spares":[{"label":"b","litres":1}]})";
    CHECK(rewritten(text) == text);
}

TEST_CASE("a member that is absent or null keeps its default, and an unknown one is skipped") {
    CHECK(rewritten(R"({"litres": null, "newer": 1})") ==
          R"({"label":null,"litres":5,"shade":"light","for":null,"spares":[]})");
}

TEST_CASE("a member of the wrong type is named, and a wrong choice gets the list of right ones") {
    CHECK_THROWS_WITH_AS(rewritten(R"({"spares": [{"litres": "two"}]})"), doctest::Contains("'litres'"), Error);
    CHECK_THROWS_WITH_AS(rewritten(R"({"shade": "pale"})"), "'pale' is none of: light, dark", Error);
}
