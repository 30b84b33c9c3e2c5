#pragma once

#include "vt/events.hpp"
#include "vt/palette.hpp"

#include <vector>

namespace muntin::vt {

// The terminal's answer to DA1. It answers in order, so every query sent before that one is now settled.
struct AttributesReport {
    bool operator==(const AttributesReport&) const = default;
};

// The terminal has switched between light and dark (mode 2031).
struct ThemeReport {
    bool operator==(const ThemeReport&) const = default;
};

// A paste past largest_paste, none of which is delivered.
struct OversizedPaste {
    bool operator==(const OversizedPaste&) const = default;
};

// A PaletteEntry is the answer to an OSC 4, 10, 11 or 12 query. Answers to other queries are dropped.
using TerminalInput = std::variant<InputEvent, PaletteEntry, AttributesReport, ThemeReport, OversizedPaste>;

// Turns the bytes that the user's terminal sends into events, however they are split.
class InputDecoder {
public:
    void feed(std::string_view bytes, std::vector<TerminalInput>& inputs);

    // What has come so far is either a key (Escape, Alt-[) or the start of something longer.
    bool ambiguous() const;
    // Nothing more came in time: takes it for the key.
    void settle(std::vector<TerminalInput>& inputs);

private:
    std::string m_pending;
};

} // namespace muntin::vt
