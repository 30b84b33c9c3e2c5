#pragma once

#include "vt/input_decoder.hpp"

// What a whole sequence from the user's terminal means. Each gives nothing for one that is unknown or of no use.
namespace muntin::vt {

// `parameters` is all that stands between the introducer and the `final` byte.
std::optional<TerminalInput> read_csi_input(std::string_view parameters, char final);
std::optional<KeyEvent> read_ss3_key(std::string_view parameters, char final);

// With the column and row counted from 1.
std::optional<MouseEvent> read_mouse_report(int code, int column, int row);

// `text` is what stands between "ESC ]" and the terminator.
std::optional<PaletteEntry> read_color_reply(std::string_view text);

} // namespace muntin::vt
