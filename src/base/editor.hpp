#pragma once

#include "base/files.hpp"

namespace muntin {

// Opens the file in $VISUAL, $EDITOR or vi, on our own terminal, and blocks until that ends. Throws if it fails.
void run_editor(const Path& file);

} // namespace muntin
