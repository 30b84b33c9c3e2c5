#pragma once

#include "client/context.hpp"
#include "protocol/operations.hpp"

namespace muntin::cli {

// One run of one command.
struct Invocation {
    client::Context& context;
    // By the names of the command's parameters.
    json::value values;
    // Takes what would be printed, for a caller that is not at a command line.
    json::value* result = nullptr;

    protocol::Fields arguments() const { return protocol::Fields(values); }
    json::value target() const { return client::Context::target(arguments().required_text("target")); }
    // Calls the operation with those of our values that it takes, and `arguments_given` over them.
    json::value pass_on(const protocol::Operation& operation, json::object arguments_given = {}) const;
    // Prints the value with --json, and otherwise the text.
    void print(const json::value& value, std::string_view text) const;
};

struct Command {
    // One without help is muntin's own, and is not listed.
    protocol::Operation operation;
    std::function<ExitCode(const Invocation&)> run;
};

inline constexpr protocol::Parameter json_parameter{"json", protocol::Parameter::Type::flag, "Print JSON"};
// What follows "--", word for word.
inline constexpr std::string_view rest_name = "command";

// The runtime's operation of that name as a command, with --json and any further parameters.
Command command_for(std::string_view name, std::function<ExitCode(const Invocation&)> run,
                    const std::vector<protocol::Parameter>& more = {});
// The same, for one that only needs its result put into words.
Command passed_on(std::string_view name, std::string (*describe)(const json::value&));

// Each group is in the file of its name.
std::vector<Command> session_commands();
std::vector<Command> runtime_commands();
std::vector<Command> fleet_commands();
std::vector<Command> agent_commands();
std::vector<Command> serving_commands();
std::vector<Command> turn_commands();
std::vector<Command> automation_commands();
std::vector<Command> setup_commands();
std::vector<Command> bridge_commands();

void print_text(std::string_view text);
// A line on standard error, unless the text is empty.
void remark(const std::string& text);
// A line on standard error for each that cannot be reached, since a list is then not the whole truth.
void warn_of_remotes(client::Context& context);

} // namespace muntin::cli
