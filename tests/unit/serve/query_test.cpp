#include "base/error.hpp"
#include "base/format.hpp"
#include "serve/http/query.hpp"
#include "serve/schema.hpp"

#include <doctest/doctest.h>

#include <array>
#include <random>

using namespace muntin;
using serve::http::arguments_in_query;

namespace {

using Type = protocol::Parameter::Type;

const protocol::Operation sample{.name = "sample",
                                 .parameters = {{"text", Type::text},
                                                {"words", Type::texts},
                                                {"on", Type::flag},
                                                {"count", Type::integer},
                                                {"timeout", Type::seconds}}};

std::string random_text(std::mt19937& random, const std::vector<std::string_view>& pieces) {
    std::string text;
    for (auto left = random() % 12; left > 0; --left)
        text += pieces[random() % pieces.size()];
    return text;
}

} // namespace

TEST_CASE("a query is read by the types of the parameters") {
    CHECK(json::value(arguments_in_query(sample, "text=7+%2519&words=a&on&&words=&count=-3&timeout=0.5")) ==
          protocol::parse_json(R"({"text": "7 %19", "words": ["a", ""], "on": true, "count": -3, "timeout": 0.5})"));
    CHECK(arguments_in_query(sample, "on=false").at("on") == false);
    for (const auto* query : {"count=1.5", "count=null", "count=", "timeout=soon", "on=2", "text=%0", "text=%00", "x"})
        CHECK_THROWS_AS(serve::check_arguments(sample, arguments_in_query(sample, query)), Error);
}

TEST_CASE("any text comes back from a query as it went in") {
    std::mt19937 random(6);
    for (int round = 0; round < 500; ++round) {
        const auto text = random_text(random, {"a", "%", "+", "&", "=", " ", "\n", "é", "👩", "%41"});
        std::string query = "text=";
        for (const unsigned char byte : text)
            query += formatted("%{:02x}", byte);
        CHECK(arguments_in_query(sample, query).at("text").as_string() == text);
    }
}

TEST_CASE("any query gives arguments that can be sent on, or a usage error") {
    std::mt19937 random(7);
    for (int round = 0; round < 5000; ++round) {
        const auto query =
            random_text(random, {"text=", "words=", "count=", "timeout=", "on", "&", "%", "c3", "a9", "1", "e9", "["});
        const auto failure = attempt([&] {
            const json::value arguments = arguments_in_query(sample, query);
            serve::check_arguments(sample, arguments);
            CHECK_NOTHROW(protocol::parse_json(protocol::json_text(arguments)));
        });
        CHECK((!failure || failure->code() == ExitCode::bad_usage));
    }
}
