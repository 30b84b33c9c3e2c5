#include "cli/manual.hpp"

#include "base/format.hpp"
#include "cli/command_line.hpp"

#include <map>

namespace muntin::cli {
namespace {

using protocol::Parameter;
using Use = Parameter::Use;

// Text that roff prints as it stands, so that an example can be copied into a shell.
std::string literal(std::string_view text) {
    static const std::map<char, std::string_view> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                          {'`', "\\(ga"}, {'~', "\\(ti"}, {'^', "\\(ha"}};
    // A line that starts with a dot would be a request.
    std::string roff = text.starts_with('.') ? "\\&" : "";
    for (const char& letter : text) {
        const auto escape = escapes.find(letter);
        roff += escape == escapes.end() ? std::string_view(&letter, 1) : escape->second;
    }
    return roff;
}

// "--cwd DIR", "T" or "[NAME]".
std::string as_typed(const Parameter& parameter) {
    const auto value = formatted("\\fI{}\\fR{}", literal(parameter.placeholder),
                                 parameter.type == Parameter::Type::texts ? "..." : "");
    if (parameter.use != Use::option)
        return parameter.use == Use::argument ? value : '[' + value + ']';
    const auto name = formatted("\\fB{}\\fR", literal(option_name(parameter)));
    return parameter.type == Parameter::Type::flag ? name : name + ' ' + value;
}

bool is_listed(const Parameter& parameter) {
    return !parameter.help.empty() && parameter.type != Parameter::Type::data;
}

std::string described(const std::vector<Parameter>& parameters) {
    std::string roff;
    for (const auto& parameter : parameters) {
        if (is_listed(parameter))
            roff += formatted(".TP\n{}\n{}\n", as_typed(parameter), literal(parameter.help));
    }
    return roff;
}

std::string described(const protocol::Operation& operation) {
    auto heading = "muntin " + literal(operation.name);
    for (const auto& parameter : operation.parameters) {
        if (parameter.name == rest_name)
            heading += " [\\-\\- \\fIWORD\\fR...]";
        else if (is_listed(parameter) && parameter.use != Use::option)
            heading += ' ' + as_typed(parameter);
    }
    return formatted(".SS {}\n{}.\n{}.PP\nExample:\n.RS\n.EX\n{}\n.EE\n.RE\n", heading, literal(operation.help),
                     described(operation.parameters), literal(operation.example));
}

std::string page(const std::vector<Command>& commands) {
    static const std::map<std::string_view, std::string_view> parts{
#include "manual.inc"
    };
    auto roff = std::string(parts.at("head.roff")) + described(global_parameters()) + ".SH COMMANDS\n";
    for (const auto& command : commands) {
        if (!command.operation.help.empty())
            roff += described(command.operation);
    }
    return formatted("{}.SH EXIT STATUS\n{}\n{}", roff, literal(exit_codes), parts.at("tail.roff"));
}

} // namespace

Command manual_command(const std::vector<Command>& commands) {
    return {{.name = "manual"}, [&commands](const Invocation&) {
                print_text(page(commands));
                return ExitCode::done;
            }};
}

} // namespace muntin::cli
