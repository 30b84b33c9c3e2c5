#pragma once

#include <fmt/core.h>

#include <string>

namespace muntin {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments);

// fmt::format, with its machinery compiled once instead of in every source file.
template <typename... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
#if FMT_VERSION >= 100000
    return format_erased(pattern.get(), fmt::make_format_args(arguments...));
#else
    return format_erased(pattern, fmt::make_format_args(arguments...));
#endif
}

} // namespace muntin
