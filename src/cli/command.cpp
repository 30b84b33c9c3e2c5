#include "cli/command.hpp"

#include "base/text.hpp"

#include <unistd.h>

#include <cerrno>

namespace muntin::cli {

void print_text(std::string_view text) {
    // A reader such as `head` may have seen enough.
    if (!write_all(STDOUT_FILENO, text) && errno != EPIPE)
        throw_errno("cannot write the output");
}

void remark(const std::string& text) {
    if (!text.empty())
        write_all(STDERR_FILENO, "muntin: " + printable(text) + '\n');
}

void warn_of_remotes(client::Context& context) {
    const auto remotes = context.runtime().call("remotes");
    for (const auto& remote : remotes.as_array())
        remark(protocol::Fields(remote).text("problem").value_or(""));
}

json::value Invocation::pass_on(const protocol::Operation& operation, json::object arguments_given) const {
    for (const auto& parameter : operation.parameters) {
        const auto* value = arguments().find(parameter.name);
        if (parameter.name == protocol::servers_parameter.name && arguments().flag("all"))
            arguments_given[parameter.name] = context.servers_in_reach();
        else if (value && parameter.type == protocol::Parameter::Type::target)
            arguments_given[parameter.name] = target();
        else if (value && !arguments_given.contains(parameter.name))
            arguments_given[parameter.name] = *value;
    }
    // Every wait in the runtime has a limit of its own, unless waiting is what was asked for.
    return context.runtime().call(operation.name, std::move(arguments_given), Duration::max());
}

Command command_for(std::string_view name, std::function<ExitCode(const Invocation&)> run,
                    const std::vector<protocol::Parameter>& more) {
    Command command{protocol::operation_named(name), std::move(run)};
    auto& parameters = command.operation.parameters;
    parameters.insert(parameters.end(), more.begin(), more.end());
    parameters.push_back(json_parameter);
    return command;
}

Command passed_on(std::string_view name, std::string (*describe)(const json::value&)) {
    return command_for(name, [name, describe](const Invocation& invocation) {
        const auto result = invocation.pass_on(protocol::operation_named(name));
        invocation.print(result, invocation.arguments().flag(json_parameter.name) ? "" : describe(result));
        return ExitCode::done;
    });
}

void Invocation::print(const json::value& value, std::string_view text) const {
    if (result)
        *result = value;
    else if (arguments().flag(json_parameter.name))
        print_text(protocol::json_text(value) + '\n');
    else
        print_text(text);
}

} // namespace muntin::cli
