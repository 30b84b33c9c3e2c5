#pragma once

#include "approval/effects.hpp"
#include "base/files.hpp"

#include <optional>

namespace muntin::approval {

// Where a write to this path lands, with every link followed, even one to a file that is not there yet.
// Nothing if that cannot be told.
std::optional<Path> real_path(const Path& path);

// The path from `folder`, or nothing if it is not in there.
std::optional<Path> path_within(const Path& path, const Path& folder);

// Every folder that some part of the command may run in, since any `cd` may fail. None if that cannot be told.
std::vector<Path> possible_folders(const Path& start, const Effects& effects);

} // namespace muntin::approval
