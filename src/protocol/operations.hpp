#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace muntin::protocol {

enum class Access { read, drive, operate };

struct Parameter {
    enum class Type {
        flag,
        text,
        texts,
        integer,
        seconds,
        // A session's name or a pane.
        target,
        // Filled in by a client, never by a person.
        data,
    };
    enum class Use { option, optional_argument, argument };

    // As a JSON key. On a command line its underscores are dashes.
    std::string_view name;
    Type type = Type::text;
    std::string_view help;
    Use use = Use::option;
    // What help calls the value.
    std::string_view placeholder;
};

// Something that muntin can be asked to do, declared once for every way of asking.
struct Operation {
    std::string_view name;
    Access access = Access::read;
    // Empty for one that only muntin's own clients use.
    std::string_view help;
    std::string_view example;
    std::vector<Parameter> parameters;
    // It is cancelled when its caller goes, as every `read` operation is. Any other runs to its end.
    bool ends_with_caller = access == Access::read;
};

inline constexpr Parameter target_parameter{"target", Parameter::Type::target,
                                            "A session's name, REMOTE/NAME, or a pane such as %19",
                                            Parameter::Use::argument, "T"};

inline constexpr Parameter timeout_parameter{"timeout", Parameter::Type::seconds,
                                             "Give up after this long, with exit code 4", Parameter::Use::option,
                                             "SECONDS"};

// The multiplexers that the client can reach.
inline constexpr Parameter servers_parameter{"servers", Parameter::Type::data};

// The part of the table that is about agents rather than terminals.
std::vector<Operation> agent_operations();
// And the part for work that nobody watches.
std::vector<Operation> automation_operations();
// And for other machines.
std::vector<Operation> remote_operations();

// Those that the runtime carries out.
const std::vector<Operation>& operations();
// Throws if there is none.
const Operation& operation_named(std::string_view name);
const Parameter& parameter_named(const Operation& operation, std::string_view name);

} // namespace muntin::protocol
