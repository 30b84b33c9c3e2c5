#pragma once

#include "base/files.hpp"

#include <vector>

namespace muntin::adapters {

// What `muntin bindings KIND` prints: keys and a status segment, for the user to paste into that multiplexer's config.
// Each runs `muntin` with `global_arguments` first. Throws if the kind is unknown.
std::string bindings(std::string_view kind, const Path& muntin, const std::vector<std::string>& global_arguments = {});

} // namespace muntin::adapters
