#pragma once

#include <fmt/core.h>

#include <string>

namespace muntin {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments);

// fmt::format, with its machinery compiled once instead of in every source file.
template <typename... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    return format_erased(pattern, fmt::make_format_args(arguments...));
}

} // namespace muntin
