#pragma once

#include "adapters/kind.hpp"

namespace muntin::adapters::tmux {

Kind kind();

std::string bindings(const std::vector<std::string>& muntin);

} // namespace muntin::adapters::tmux
