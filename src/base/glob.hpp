#pragma once

#include "base/files.hpp"

#include <vector>

namespace muntin {

// What a shell pattern matches from the folder, whose own name may hold any character.
std::vector<Path> matching_paths(const Path& folder, std::string_view pattern);

} // namespace muntin
