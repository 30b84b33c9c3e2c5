#include "serve/http/openapi.hpp"

#include "base/format.hpp"
#include "serve/schema.hpp"

namespace muntin::serve::http {
namespace {

using protocol::Operation;
using protocol::Parameter;

constexpr std::string_view outline = R"({
  "openapi": "3.1.0",
  "info": {"title": "muntin", "description": "Run and watch coding agents. Each path is the command of that name."},
  "servers": [{}],
  "security": [{"token": []}],
  "paths": {},
  "components": {
    "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    "responses": {
      "Events": {
        "description": "Server-sent events. Each has its seq as id, and as data an object with seq, time, type and session",
        "content": {"text/event-stream": {"schema": {"type": "string"}}}
      },
      "Failure": {
        "description": "The cause, and the exit code that the command would have",
        "content": {"application/json": {"schema": {
          "type": "object",
          "required": ["error"],
          "properties": {"error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {"code": {"type": "integer"}, "message": {"type": "string"}}
          }}
        }}}
      }
    }
  }
})";

json::object result_of(const Offer& offer) {
    auto schema = schema_of(*offer.operation.result);
    if (offer.may_return_list)
        schema = {{"oneOf", json::array{schema, json::object{{"type", "array"}, {"items", schema}}}}};
    json::object response{{"description", "What the command prints with --json"}};
    response["content"].emplace_object()["application/json"].emplace_object()["schema"] = std::move(schema);
    return response;
}

json::object entry_for(const Operation& operation, std::string_view id_suffix, const json::object& response) {
    json::object entry{{"operationId", formatted("{}{}", operation.name, id_suffix)},
                       {"summary", operation.help},
                       {"tags", json::array(1, json::string(name_of(operation.access)))}};
    auto& responses = entry["responses"].emplace_object();
    responses["200"] = response;
    responses["default"].emplace_object()["$ref"] = "#/components/responses/Failure";
    return entry;
}

json::object as_get(const Operation& operation, const json::object& response) {
    auto entry = entry_for(operation, "", response);
    auto& parameters = entry["parameters"].emplace_array();
    for (const auto& parameter : operation.parameters)
        parameters.push_back(json::object{{"name", parameter.name},
                                          {"in", "query"},
                                          {"description", parameter.help},
                                          {"required", parameter.use == Parameter::Use::argument},
                                          {"schema", schema_of(parameter)}});
    return entry;
}

json::object as_post(const Operation& operation, std::string_view id_suffix, const json::object& response) {
    auto entry = entry_for(operation, id_suffix, response);
    auto& content = entry["requestBody"].emplace_object()["content"].emplace_object();
    content["application/json"].emplace_object()["schema"] = schema_of(operation);
    return entry;
}

} // namespace

const Operation& events_route() {
    static const Operation route{
        .name = "events",
        .help = "Stream events as they happen",
        .parameters = {{"session", Parameter::Type::target, "Only this session's"},
                       {"after", Parameter::Type::integer,
                        "Start after the event with this number; a Last-Event-ID header goes before it"}}};
    return route;
}

json::value openapi_for(const Service& service, const std::string& url) {
    auto document = protocol::parse_json(outline);
    document.at("info").as_object()["version"] = muntin_version();
    document.at("servers").at(0).as_object()["url"] = url;
    auto& paths = document.at("paths").as_object();
    for (const auto* offer : service.allowed()) {
        const auto* operation = &offer->operation;
        const auto result = result_of(*offer);
        auto& methods = paths[formatted("/v1/{}", operation->name)].emplace_object();
        const bool only_looks = operation->access == protocol::Access::read;
        if (only_looks)
            methods["get"] = as_get(*operation, result);
        methods["post"] = as_post(*operation, only_looks ? "-by-post" : "", result);
    }
    paths["/v1/events"].emplace_object()["get"] = as_get(events_route(), {{"$ref", "#/components/responses/Events"}});
    return document;
}

} // namespace muntin::serve::http
