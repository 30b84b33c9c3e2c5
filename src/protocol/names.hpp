#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <span>

namespace muntin::protocol {

// The enumerator at the name's place in `names`. Throws a bad_usage Error that lists them.
template <typename Enum>
Enum value_named(std::span<const std::string_view> names, std::string_view name) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end())
        throw Error(ExitCode::bad_usage,
                    quoted_text(name) + " is none of: " + join({names.begin(), names.end()}, ", "));
    return static_cast<Enum>(found - names.begin());
}

} // namespace muntin::protocol
