#include "runtime/log.hpp"

#include "base/descriptor.hpp"
#include "base/text.hpp"

#include <unistd.h>

namespace muntin::runtime {

void log_line(const std::string& text) {
    const auto line = printable(text) + '\n';
    if (::lseek(STDERR_FILENO, 0, SEEK_END) + std::ssize(line) <= largest_log || ::ftruncate(STDERR_FILENO, 0) == 0)
        write_all(STDERR_FILENO, line);
}

} // namespace muntin::runtime
