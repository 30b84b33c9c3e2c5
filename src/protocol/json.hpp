#pragma once

#include "adapters/detection.hpp"

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

namespace muntin {
namespace json = boost::json;
}

// Reading and writing the JSON that clients and the runtime exchange.
namespace muntin::protocol {

// Each throws a bad_usage Error that names the key, unless the value is of its type.
bool flag_in(const json::value& value, std::string_view key);
std::int64_t integer_in(const json::value& value, std::string_view key);
double number_in(const json::value& value, std::string_view key);
std::string text_in(const json::value& value, std::string_view key);
const json::array& items_in(const json::value& value, std::string_view key);

// The members of an object. One that is absent or null reads as nothing; one of another type is a bad_usage Error.
class Fields {
public:
    explicit Fields(const json::value& value);

    const json::value* find(std::string_view key) const;
    const json::value& at(std::string_view key) const;

    bool flag(std::string_view key) const;
    std::optional<std::string> text(std::string_view key) const;
    std::string required_text(std::string_view key) const;
    std::vector<std::string> texts(std::string_view key) const;
    std::optional<std::int64_t> integer(std::string_view key) const;
    std::optional<double> number(std::string_view key) const;
    const json::array& items(std::string_view key) const;

private:
    const json::object* m_object;
};

// JSON must be UTF-8, and file names and arguments need not be.
json::value to_json(const std::string& text);
json::value to_json(const adapters::Server& server);
json::value to_json(const adapters::PaneAddress& address);

template <typename Number>
concept Arithmetic = std::is_arithmetic_v<Number>;

json::value to_json(Arithmetic auto number) {
    return number;
}

template <typename Value>
json::value to_json(const std::optional<Value>& value) {
    return value ? to_json(*value) : nullptr;
}

template <typename Item>
json::value to_json(const std::vector<Item>& items) {
    json::array array;
    for (const auto& item : items)
        array.push_back(to_json(item));
    return array;
}

adapters::Server server_from(const json::value& value);
adapters::PaneAddress address_from(const json::value& value);

json::value parse_json(std::string_view text);
std::string json_text(const json::value& value);

} // namespace muntin::protocol
