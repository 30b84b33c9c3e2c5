#pragma once

#include <charconv>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muntin {

// Keeps empty fields: "a,,b" has three and "" has one.
std::vector<std::string_view> split(std::string_view text, char separator);
// Like split on LF, except that a final LF ends the last line rather than starting another.
std::vector<std::string_view> lines_of(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trimmed(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

// Nothing, unless the whole text is the number.
template <typename Number>
std::optional<Number> parse_number(std::string_view text, int base = 10) {
    Number number{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number, base);
    return result.ec == std::errc() && result.ptr == end ? std::optional(number) : std::nullopt;
}

// The words as one line of POSIX shell.
std::string shell_line(std::vector<std::string> words);

// Reads "90s", "30m", "8h" or "2d".
std::chrono::seconds parse_duration(std::string_view text);

// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view text);

// One line that is safe on a terminal: controls, direction overrides and invalid bytes become visible escapes.
std::string printable(std::string_view text);

// Somebody's text as it stands in a message: printable, in quotes, and cut if it is long.
std::string quoted_text(std::string_view text);

} // namespace muntin
