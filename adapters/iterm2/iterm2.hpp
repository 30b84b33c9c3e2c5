#pragma once

#include "adapters/kind.hpp"

namespace muntin::adapters::iterm2 {

Kind kind();

} // namespace muntin::adapters::iterm2
