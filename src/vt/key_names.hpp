#pragma once

#include "vt/events.hpp"

#include <optional>
#include <vector>

namespace muntin::vt {

// Reads one character or a name (Enter, Escape, Tab, BTab, Space, Up, PageDown, F5), in any case, after any of the
// prefixes C- M- S- or Ctrl- Alt- Shift- (with - or +).
std::optional<KeyEvent> parse_key(std::string_view name);

// As a person would write it, and parse_key reads it: "Ctrl-Q", "Shift-Tab", "x".
std::string key_name(KeyEvent key);

// The presses that type this text.
std::vector<KeyEvent> keys_for_text(std::string_view text);

} // namespace muntin::vt
