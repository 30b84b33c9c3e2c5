#include "protocol/json.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace muntin::protocol {
namespace {

void require(bool holds, std::string_view key, std::string_view type) {
    if (!holds)
        throw Error(ExitCode::bad_usage, formatted("{} must be {}", quoted_text(key), type));
}

} // namespace

bool flag_in(const json::value& value, std::string_view key) {
    require(value.is_bool(), key, "true or false");
    return value.get_bool();
}

std::int64_t integer_in(const json::value& value, std::string_view key) {
    boost::system::error_code failure;
    const auto number = value.to_number<std::int64_t>(failure);
    require(!failure, key, "a whole number");
    return number;
}

double number_in(const json::value& value, std::string_view key) {
    require(value.is_number(), key, "a number");
    return value.to_number<double>();
}

std::string text_in(const json::value& value, std::string_view key) {
    require(value.is_string(), key, "text");
    return {value.get_string().data(), value.get_string().size()};
}

const json::array& items_in(const json::value& value, std::string_view key) {
    require(value.is_array(), key, "a list");
    return value.get_array();
}

Fields::Fields(const json::value& value) : m_object(value.if_object()) {
    if (!m_object)
        throw Error(ExitCode::bad_usage, "expected a JSON object");
}

const json::value* Fields::find(std::string_view key) const {
    const auto* value = m_object->if_contains(key);
    return value && !value->is_null() ? value : nullptr;
}

const json::value& Fields::at(std::string_view key) const {
    const auto* value = find(key);
    require(value, key, "given");
    return *value;
}

bool Fields::flag(std::string_view key) const {
    const auto* value = find(key);
    return value && flag_in(*value, key);
}

std::optional<std::string> Fields::text(std::string_view key) const {
    const auto* value = find(key);
    return value ? std::optional(text_in(*value, key)) : std::nullopt;
}

std::string Fields::required_text(std::string_view key) const {
    return text_in(at(key), key);
}

std::vector<std::string> Fields::texts(std::string_view key) const {
    std::vector<std::string> texts;
    for (const auto& item : items(key))
        texts.push_back(text_in(item, key));
    return texts;
}

std::optional<std::int64_t> Fields::integer(std::string_view key) const {
    const auto* value = find(key);
    return value ? std::optional(integer_in(*value, key)) : std::nullopt;
}

std::optional<double> Fields::number(std::string_view key) const {
    const auto* value = find(key);
    return value ? std::optional(number_in(*value, key)) : std::nullopt;
}

const json::array& Fields::items(std::string_view key) const {
    static const json::array none;
    const auto* value = find(key);
    return value ? items_in(*value, key) : none;
}

json::value to_json(const std::string& text) {
    return json::string(valid_utf8(text));
}

json::value to_json(const adapters::Server& server) {
    return json::object{{"kind", server.kind},
                        {"program", to_json(server.program)},
                        {"socket", to_json(server.socket)},
                        {"identity", server.identity}};
}

json::value to_json(const adapters::PaneAddress& address) {
    return json::object{{"server", to_json(address.server)}, {"id", address.pane.text}};
}

adapters::Server server_from(const json::value& value) {
    const Fields fields(value);
    return {fields.required_text("kind"), fields.required_text("program"), fields.required_text("socket"),
            fields.required_text("identity")};
}

adapters::PaneAddress address_from(const json::value& value) {
    const Fields fields(value);
    return {server_from(fields.at("server")), {fields.required_text("id")}};
}

json::value parse_json(std::string_view text) {
    boost::system::error_code failure;
    auto value = json::parse(text, failure);
    if (failure)
        throw Error(ExitCode::bad_usage, "not valid JSON: " + failure.message());
    return value;
}

std::string json_text(const json::value& value) {
    return json::serialize(value);
}

} // namespace muntin::protocol
