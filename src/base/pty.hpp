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

// Whether keys are waiting on this terminal that its program has not read. It takes the program's side of a pty.
bool has_unread_input(int terminal);

// The device behind standard input, output or error, such as "/dev/pts/4".
std::optional<std::string> own_tty();

} // namespace muntin
