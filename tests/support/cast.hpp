#pragma once

#include "base/files.hpp"
#include "base/geometry.hpp"

#include <variant>
#include <vector>

namespace muntin::test {

// What a terminal was given in an asciicast v2 recording: output, or a new size. Times and input are left out.
struct Cast {
    using Event = std::variant<std::string, Size>;

    Size size;
    std::vector<Event> events;
};

Cast read_cast(const Path& path);

// The files in tests/data/casts, in order of name.
std::vector<Path> recorded_casts();

} // namespace muntin::test
