#pragma once

#include "vt/style.hpp"

#include <string>

namespace muntin::vt {

// Appends the one SGR sequence that changes the pen `from` into `to`; nothing, if they are equal.
void append_sgr(const Style& from, const Style& to, std::string& bytes);

} // namespace muntin::vt
