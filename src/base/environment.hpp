#pragma once

#include "base/files.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace muntin {

using Environment = std::map<std::string, std::string, std::less<>>;

// From "NAME=value" entries, and back.
Environment environment_from(const std::vector<std::string_view>& entries);
std::vector<std::string> entries_of(const Environment& environment);

Environment own_environment();

// Nothing if the variable is unset or empty.
std::optional<std::string> variable(const Environment& environment, std::string_view name);

// Finds a program as a shell would: on the environment's PATH, or from `folder` if the name has a slash.
std::optional<Path> find_program(const std::string& name, const Environment& environment, const Path& folder = ".");

} // namespace muntin
