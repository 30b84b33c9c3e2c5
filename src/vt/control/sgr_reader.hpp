#pragma once

#include "vt/parser/sequence.hpp"
#include "vt/style.hpp"

namespace muntin::vt {

// Applies the parameters from `first` on as SGR, with colours in either the semicolon or the colon form.
void apply_sgr(const Sequence& sequence, Style& style, int first = 0);

} // namespace muntin::vt
