#include "agents/agent.hpp"

#include "base/files.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace muntin::agents {
namespace {

bool matches_program(const std::vector<std::string>& patterns, std::string_view argument) {
    // A process that renames itself pads the new name with blanks.
    const Path program = trimmed(argument);
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        const Path candidate = contains(pattern, "/") ? program : program.filename();
        return ::fnmatch(pattern.c_str(), candidate.c_str(), 0) == 0;
    });
}

// The place of the executable, or of the script if the executable is only an interpreter.
std::size_t program_index(const std::vector<std::string>& arguments) {
    static const std::vector<std::string> interpreters{"node", "nodejs", "bun", "python*", "sh", "bash", "dash", "zsh"};
    static const std::vector<std::string> take_code{"-c", "-lc", "-ic", "-e", "--eval", "-p", "-m"};
    static const std::vector<std::string> take_a_value{"-r", "--require", "--import", "--loader"};

    if (!matches_program(interpreters, arguments.front()))
        return 0;
    for (std::size_t index = 1; index < arguments.size(); ++index) {
        const auto& argument = arguments[index];
        if (!argument.starts_with('-'))
            return index;
        if (std::ranges::count(take_code, argument))
            break;
        index += std::ranges::count(take_a_value, argument);
    }
    return 0;
}

} // namespace

std::optional<std::size_t> Agent::find_in(const std::vector<std::string>& arguments) const {
    if (arguments.empty())
        return std::nullopt;
    const auto index = program_index(arguments);
    return matches_program(programs, arguments[index]) ? std::optional(index) : std::nullopt;
}

} // namespace muntin::agents
