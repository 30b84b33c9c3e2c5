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

Environment environment_from(const std::vector<std::string_view>& entries) {
    Environment environment;
    for (const auto entry : entries) {
        if (const auto equals = entry.find('='); equals != std::string_view::npos)
            environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
    return environment;
}

std::vector<std::string> entries_of(const Environment& environment) {
    std::vector<std::string> entries;
    for (const auto& [name, value] : environment)
        entries.push_back(join({name, value}, "="));
    return entries;
}

Environment own_environment() {
    std::vector<std::string_view> entries;
    for (char** entry = environ; *entry; ++entry)
        entries.emplace_back(*entry);
    return environment_from(entries);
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
