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
      "Result": {"description": "What the command prints with --json", "content": {"application/json": {"schema": {}}}},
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

json::object entry_for(const Operation& operation, std::string_view id_suffix, std::string_view response) {
    json::object entry{{"operationId", formatted("{}{}", operation.name, id_suffix)},
                       {"summary", operation.help},
                       {"tags", json::array(1, json::string(name_of(operation.access)))}};
    auto& responses = entry["responses"].emplace_object();
    responses["200"].emplace_object()["$ref"] = formatted("#/components/responses/{}", response);
    responses["default"].emplace_object()["$ref"] = "#/components/responses/Failure";
    return entry;
}

json::object as_get(const Operation& operation, std::string_view response) {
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

json::object as_post(const Operation& operation, std::string_view id_suffix) {
    auto entry = entry_for(operation, id_suffix, "Result");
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
    for (const auto* operation : service.allowed()) {
        auto& methods = paths[formatted("/v1/{}", operation->name)].emplace_object();
        const bool only_looks = operation->access == protocol::Access::read;
        if (only_looks)
            methods["get"] = as_get(*operation, "Result");
        methods["post"] = as_post(*operation, only_looks ? "-by-post" : "");
    }
    paths["/v1/events"].emplace_object()["get"] = as_get(events_route(), "Events");
    return document;
}

} // namespace muntin::serve::http
