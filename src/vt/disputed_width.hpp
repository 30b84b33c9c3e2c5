#pragma once

#include <string_view>

namespace muntin::vt {

// The most columns that some terminal may give a character to which we give `width`; 0 if they all agree with us.
int disputed_width(std::string_view character, int width);

} // namespace muntin::vt
