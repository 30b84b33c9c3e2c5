#pragma once

#include "base/files.hpp"

namespace muntin {

// A path that runs this program, chosen to outlast an upgrade: a package manager keeps a link, usually on PATH, while
// the file behind it moves with each version.
Path own_executable();

} // namespace muntin
