#pragma once

#include "adapters/kind.hpp"

namespace muntin::adapters::wezterm {

Kind kind();

} // namespace muntin::adapters::wezterm
