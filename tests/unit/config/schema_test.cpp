#include "base/error.hpp"
#include "base/text.hpp"
#include "config/config.hpp"
#include "support/scratch.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <doctest/doctest.h>

#include <algorithm>
#include <set>

using namespace muntin;
namespace json = boost::json;

namespace {

// Makes a whole config that has the value at one place.
using Place = std::function<json::value(const json::value&)>;

// Walks the schema, and at each place tries on the reader what the schema allows and what it forbids.
struct Comparison {
    test::Scratch scratch;
    agents::Catalog catalog = agents::Catalog::load(scratch.path() / "agents");
    json::value schema = json::parse(config::schema());
    int objects = 0;

    std::string mistake_in(const json::value& config) const {
        const auto failure =
            attempt([&] { config::load(scratch.write("config.json", serialize(config)), catalog, {}); });
        return failure ? failure->what() : "";
    }

    const json::object& resolved(const json::value& node) const {
        const auto* reference = node.as_object().if_contains("$ref");
        return (reference ? schema.at_pointer(reference->as_string().subview(1)) : node).as_object();
    }

    static json::array allowed_by(const json::object& node) {
        for (const auto* key : {"examples", "enum"}) {
            if (node.contains(key))
                return node.at(key).as_array();
        }
        if (node.at("type") == "integer")
            return {node.at("minimum"), node.at("maximum")};
        if (node.at("type") == "boolean")
            return {true, false};
        return json::array(1, node.at("type") == "array" ? json::value(json::array()) : json::object());
    }

    // Some keys need others beside them, so a value need fit only one of its object's examples.
    void compare(const json::value& given, const std::vector<Place>& places) {
        const auto& node = resolved(given);
        if (const auto* choices = node.if_contains("anyOf")) {
            for (const auto& choice : choices->as_array())
                compare(choice, places);
            return;
        }
        const auto loads = [&](const json::value& value) {
            return std::ranges::any_of(places, [&](const Place& place) { return mistake_in(place(value)).empty(); });
        };
        for (const auto& value : allowed_by(node))
            CHECK_MESSAGE(loads(value), mistake_in(places.back()(value)));
        if (node.contains("minimum")) {
            CHECK_FALSE(loads(node.at("minimum").as_int64() - 1));
            CHECK_FALSE(loads(node.at("maximum").as_int64() + 1));
        }
        // What has examples of its own holds plain values, or repeats what has been compared.
        const auto& place = places.front();
        if (node.contains("properties"))
            compare_object(node, place);
        else if (const auto* item = node.if_contains("items"); item && !node.contains("examples"))
            compare(*item, {[&](const auto& value) { return place(json::array(1, value)); }});
        else if (const auto* member = node.if_contains("additionalProperties"); member && is_structured(*member))
            compare(*member, {[&](const auto& value) { return place(json::object{{"name", value}}); }});
    }

    bool is_structured(const json::value& node) const {
        return resolved(node).contains("properties") || resolved(node).contains("anyOf");
    }

    void compare_object(const json::object& node, const Place& place) {
        ++objects;
        const auto examples = allowed_by(node);
        const auto with = [&](const json::value& example, std::string_view key, const json::value& value) {
            auto object = example.as_object();
            object[key] = value;
            return place(object);
        };
        std::set<std::string> in_schema;
        for (const auto& property : node.at("properties").as_object()) {
            in_schema.emplace(property.key());
            std::vector<Place> places;
            for (const auto& example : examples)
                places.emplace_back([&](const auto& value) { return with(example, property.key(), value); });
            compare(property.value(), places);
        }

        constexpr std::string_view lead = "the keys here are: ";
        const auto mistake = mistake_in(with(examples.front(), "0000000000", 1));
        REQUIRE(contains(mistake, lead));
        std::set<std::string> in_reader;
        for (const auto key : split(std::string_view(mistake).substr(mistake.find(lead) + lead.size()), ','))
            in_reader.emplace(trimmed(key));
        CHECK_MESSAGE(in_reader == in_schema, mistake);
    }
};

} // namespace

TEST_CASE_FIXTURE(Comparison, "the schema has exactly the reader's keys and ranges, and all its examples load") {
    compare(schema, {[](const auto& value) { return value; }});
    // So that an object which the walk does not reach is noticed.
    const auto text = config::schema();
    int declared = 0;
    for (std::size_t at = 0; (at = text.find("\"properties\"", at)) != std::string_view::npos; ++at)
        ++declared;
    CHECK(objects == declared);
}
