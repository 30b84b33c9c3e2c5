#include "serve/schema.hpp"

#include "base/agent_text.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::serve {
namespace {

using protocol::Parameter;
using Type = Parameter::Type;

// A command line cannot hold one, so nothing behind it expects one: it would end a path or an argument early.
void refuse_nul(std::string_view name, const std::string& text) {
    if (text.find('\0') != std::string::npos)
        throw Error(ExitCode::bad_usage, quoted_text(name) + " must not hold a NUL");
}

void check_type(const Parameter& parameter, const protocol::Fields& fields) {
    const auto name = parameter.name;
    switch (parameter.type) {
    case Type::flag: fields.flag(name); break;
    case Type::integer: fields.integer(name); break;
    case Type::seconds: fields.number(name); break;
    case Type::texts:
        for (const auto& text : fields.texts(name))
            refuse_nul(name, text);
        break;
    // A target is always text. Once resolved it names a program for the runtime to run, which no caller may choose.
    default: refuse_nul(name, fields.text(name).value_or(""));
    }
}

std::string_view type_name(Type type) {
    switch (type) {
    case Type::flag: return "boolean";
    case Type::integer: return "integer";
    case Type::seconds: return "number";
    case Type::texts: return "array";
    default: return "string";
    }
}

json::object or_null(json::object schema) {
    if (schema["type"].is_string())
        schema["type"] = json::array{schema["type"], "null"};
    if (auto* choices = schema.if_contains("enum"))
        choices->as_array().emplace_back(nullptr);
    return schema;
}

} // namespace

json::object schema_of(const Parameter& parameter) {
    json::object schema{{"type", type_name(parameter.type)}, {"description", parameter.help}};
    if (parameter.type == Type::texts)
        schema["items"].emplace_object()["type"] = "string";
    if (!parameter.choices.empty())
        schema["enum"] = json::array(parameter.choices.begin(), parameter.choices.end());
    if (parameter.type == Type::seconds)
        schema["description"].get_string().append(" (in seconds)");
    return schema;
}

json::object schema_of(const protocol::Operation& operation) {
    json::object properties;
    json::array required;
    for (const auto& parameter : operation.parameters) {
        properties[parameter.name] = schema_of(parameter);
        if (parameter.use == Parameter::Use::argument)
            required.emplace_back(parameter.name);
    }
    return {{"type", "object"}, {"properties", properties}, {"required", required}, {"additionalProperties", false}};
}

json::object schema_of(const protocol::Shape& shape) {
    using Kind = protocol::Shape::Kind;
    const auto of_type = [](std::string_view name) { return json::object{{"type", name}}; };
    switch (shape.kind) {
    case Kind::nothing: return of_type("null");
    case Kind::flag: return of_type("boolean");
    case Kind::integer: return of_type("integer");
    case Kind::number: return of_type("number");
    case Kind::text: return &shape == &protocol::shape_of<AgentText> ? or_null(of_type("string")) : of_type("string");
    case Kind::choice: return {{"type", "string"}, {"enum", json::array(shape.choices.begin(), shape.choices.end())}};
    case Kind::optional: return or_null(schema_of(*shape.inner));
    case Kind::list: return {{"type", "array"}, {"items", schema_of(*shape.inner)}};
    case Kind::record: break;
    }
    json::object properties;
    json::array required;
    for (const auto& field : shape.fields) {
        properties[field.name] = field.null_when_empty ? or_null(schema_of(*field.shape)) : schema_of(*field.shape);
        if (field.shape->kind != Kind::optional)
            required.emplace_back(field.name);
    }
    return {{"type", "object"}, {"properties", std::move(properties)}, {"required", std::move(required)}};
}

void check_arguments(const protocol::Operation& operation, const json::value& arguments) {
    const protocol::Fields fields(arguments);
    for (const auto& member : arguments.get_object())
        check_type(parameter_named(operation, member.key()), fields);
    for (const auto& parameter : operation.parameters) {
        if (parameter.use == Parameter::Use::argument)
            fields.at(parameter.name);
    }
}

std::string_view muntin_version() {
    return MUNTIN_VERSION;
}

} // namespace muntin::serve
