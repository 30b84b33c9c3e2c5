#pragma once

#include "base/descriptor.hpp"
#include "base/geometry.hpp"

#include <optional>
#include <string>

namespace muntin {

struct Pty {
    Descriptor master;
    Descriptor slave;
};

Pty open_pty(Size size);
void set_terminal_size(int terminal, Size size);
// 80x24 if the terminal does not say.
Size terminal_size(int terminal);

// The device behind standard input, output or error, such as "/dev/pts/4".
std::optional<std::string> own_tty();

} // namespace muntin
