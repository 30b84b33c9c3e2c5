#include "base/own_executable.hpp"

#include "base/environment.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

#include <array>
#include <climits>

namespace muntin {
namespace {

// The path that the system was asked to run, with its links left as they were.
Path path_as_started() {
#ifdef __APPLE__
    std::array<char, PATH_MAX> buffer{};
    std::uint32_t size = buffer.size();
    ::_NSGetExecutablePath(buffer.data(), &size);
    const Path path = buffer.data();
#else
    const Path path = reinterpret_cast<const char*>(::getauxval(AT_EXECFN)); // NOLINT(performance-no-int-to-ptr)
#endif
    std::error_code ignored;
    return std::filesystem::absolute(path, ignored);
}

// It is read before main, since a relative path means another file once the process has changed its folder.
const Path started_as = path_as_started();

} // namespace

Path own_executable() {
    std::error_code missing;
    const auto file = std::filesystem::canonical(started_as, missing);
    auto tidy = started_as.lexically_normal();
    const auto is_us = [&](const Path& path) {
        std::error_code ignored;
        return std::filesystem::equivalent(path, file, ignored);
    };
    if (tidy != file && is_us(tidy))
        return tidy;
    const auto on_path = find_program("muntin", own_environment());
    // If the file has gone, an upgrade took it, and its successor is the one to run.
    if (on_path && (missing || is_us(*on_path)))
        return std::filesystem::absolute(*on_path);
    return missing ? tidy : file;
}

} // namespace muntin
