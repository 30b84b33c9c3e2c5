#include "bench/end_to_end/ways.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "bench/end_to_end/served_ways.hpp"
#include "protocol/operation.hpp"

namespace muntin::bench {

bool is_composed(std::string_view operation) {
    return operation == "new" || operation == "resume" || operation == "fork" || is_only_a_command(operation);
}

bool is_only_a_command(std::string_view operation) {
    return operation == "prompt" || operation == "keep-going";
}

namespace {

// The arguments are given in the command's own order.
Command composed_command(std::string_view operation, const json::object& arguments) {
    Arguments words{"muntin", std::string(operation), "--json"};
    for (const auto& [key, value] : arguments) {
        if (key == "command")
            return {words + Arguments{"--"} + protocol::Fields(json::value(arguments)).texts("command")};
        if (operation == "prompt")
            words.push_back("--" + std::string(key));
        words.emplace_back(value.as_string());
    }
    return {words};
}

} // namespace

Command command_for(std::string_view operation, const json::object& arguments) {
    if (is_composed(operation))
        return composed_command(operation, arguments);
    Command command{.arguments = {"muntin", std::string(operation), "--json"}};
    auto& words = command.arguments;
    if (operation == "yolo-status")
        words = {"muntin", "yolo", "status", "--json"};
    for (const auto& parameter : protocol::operation_named(operation).parameters) {
        const json::value* value = arguments.if_contains(parameter.name);
        if (!value)
            continue;
        // A long prompt does not fit on a command line.
        if (parameter.name == "text") {
            words.emplace_back("--stdin");
            command.input = value->as_string();
            continue;
        }
        if (parameter.use == protocol::Parameter::Use::option)
            words.push_back(formatted("--{}", parameter.name));
        for (const auto& word : value->is_array() ? value->get_array() : json::array(1, *value))
            if (word.is_string())
                words.emplace_back(word.get_string());
    }
    return command;
}

std::string CommandLine::call(std::string_view operation, const json::object& arguments) {
    return m_stage.run_whole(command_for(operation, arguments));
}

double time_call(Way& way, std::string_view operation, const json::object& arguments, std::string_view expected) {
    std::string answer;
    const double elapsed = milliseconds_of([&] { answer = way.call(operation, arguments); });
    if (!contains(answer, expected))
        throw Error(formatted("{} by {} gave {}, without {}", operation, way.column().name, quoted_text(answer),
                              quoted_text(expected)));
    return elapsed;
}

std::vector<std::unique_ptr<Way>> all_ways_into(Stage& stage) {
    std::vector<std::unique_ptr<Way>> ways;
    ways.push_back(std::make_unique<CommandLine>(stage));
    ways.push_back(http_into(stage));
    ways.push_back(mcp_into(stage));
    ways.push_back(ssh_into(stage));
    return ways;
}

} // namespace muntin::bench
