#include "cli/command.hpp"

#include <unistd.h>

#include <cerrno>

namespace muntin::cli {

void print_text(std::string_view text) {
    // A reader such as `head` may have seen enough.
    if (!write_all(STDOUT_FILENO, text) && errno != EPIPE)
        throw_errno("cannot write the output");
}

void Call::print(const json::value& value, std::string_view text) const {
    if (arguments().flag(json_parameter.name))
        print_text(protocol::json_text(value) + '\n');
    else
        print_text(text);
}

} // namespace muntin::cli
