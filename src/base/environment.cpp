#include "base/environment.hpp"

#include "base/text.hpp"

#include <unistd.h>

extern char** environ; // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace muntin {
namespace {

std::optional<Path> if_executable(const Path& path) {
    std::error_code ignored;
    if (::access(path.c_str(), X_OK) != 0 || !std::filesystem::is_regular_file(path, ignored))
        return std::nullopt;
    return std::filesystem::absolute(path);
}

} // namespace

Environment own_environment() {
    Environment environment;
    for (char** entry = environ; *entry; ++entry) {
        const std::string_view text = *entry;
        if (const auto equals = text.find('='); equals != std::string_view::npos)
            environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return environment;
}

std::optional<std::string> variable(const Environment& environment, std::string_view name) {
    const auto found = environment.find(name);
    return found == environment.end() || found->second.empty() ? std::nullopt : std::optional(found->second);
}

std::optional<Path> find_program(const std::string& name, const Environment& environment, const Path& folder) {
    if (contains(name, "/"))
        return if_executable(folder / name);
    const auto search_path = variable(environment, "PATH").value_or("/usr/bin:/bin");
    for (const auto entry : split(search_path, ':')) {
        if (auto program = if_executable(folder / entry / name))
            return program;
    }
    return std::nullopt;
}

} // namespace muntin
