#pragma once

#include "adapters/kind.hpp"

namespace muntin::adapters::tmux {

Kind kind();

} // namespace muntin::adapters::tmux
