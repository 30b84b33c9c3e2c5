#include "base/glob.hpp"

#include "base/scope_exit.hpp"
#include "base/text.hpp"

#include <glob.h>

#include <span>

namespace muntin {

std::vector<Path> matching_paths(const Path& folder, std::string_view pattern) {
    std::string escaped;
    for (const char byte : folder.native())
        escaped.append(contains("*?[\\", {&byte, 1}) ? "\\" : "") += byte;
    glob_t found{};
    const ScopeExit release([&] { ::globfree(&found); });
    ::glob((Path(escaped) / pattern).c_str(), 0, nullptr, &found);
    const std::span paths(found.gl_pathv, found.gl_pathc);
    return {paths.begin(), paths.end()};
}

} // namespace muntin
