#include "base/error.hpp"

#include <cerrno>
#include <cstring>

namespace muntin {

void throw_errno(std::string_view action) {
    const char* cause = std::strerror(errno);
    throw Error(std::string(action) + ": " + cause);
}

} // namespace muntin
