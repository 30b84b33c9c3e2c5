#pragma once

#include "vt/line.hpp"

#include <span>

namespace muntin::vt {

// Appends plain text, measured as the emulator would measure it. Controls and invalid bytes become U+FFFD.
void append_text(Line& line, std::string_view text, const Style& style = {});

// Appends `run`, whose bytes are `text`, as part of the last run if it can be.
void append_run(Line& line, const Run& run, std::string_view text);

int columns_of(const Line& line);
int columns_of(std::string_view text);

// The longest start of `text` that takes at most `columns`, cut between characters.
std::string_view fitting_prefix(std::string_view text, int columns);

enum class Markup { plain, ansi };
enum class Wrapping { keep_rows, join };

// Each line ends with LF and has no trailing blanks. With Markup::ansi each starts and ends unstyled.
std::string to_text(std::span<const Line> lines, Markup markup, Wrapping wrapping);

} // namespace muntin::vt
