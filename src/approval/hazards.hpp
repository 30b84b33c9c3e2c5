#pragma once

#include "approval/effects.hpp"
#include "base/files.hpp"

#include <optional>

// The built-in ask rules, which hazards.json lists. Each function returns the name of the first that applies.
namespace muntin::approval {

// `all` is every run of the same command line.
std::optional<std::string> hazard_of_run(const Effects::Run& run, const std::vector<Effects::Run>& all);

// A file in the workspace is named from there, so that the folders above it do not count.
std::optional<std::string> hazard_of_write(const Path& file);

} // namespace muntin::approval
