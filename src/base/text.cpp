#include "base/text.hpp"

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace muntin {
namespace {

// Calls visit(code point, its bytes); the code point is negative for an invalid byte.
// A run of printable ASCII comes in one call, under its first code point.
template <typename Visit>
void for_each_code_point(std::string_view text, Visit visit) {
    while (!text.empty()) {
        if (const auto plain = printable_ascii_prefix(text); !plain.empty()) {
            visit(text.front(), plain);
            text.remove_prefix(plain.size());
            continue;
        }
        utf8proc_int32_t code_point = 0;
        const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             static_cast<utf8proc_ssize_t>(text.size()), &code_point);
        const std::size_t taken = length > 0 ? length : 1;
        visit(length > 0 ? code_point : -1, text.substr(0, taken));
        text.remove_prefix(taken);
    }
}

bool reorders_or_breaks_line(int code_point) {
    return (code_point >= 0x2028 && code_point <= 0x202e) || (code_point >= 0x2066 && code_point <= 0x2069);
}

} // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
        parts.push_back(text.substr(0, end));
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> lines_of(std::string_view text) {
    auto lines = split(text, '\n');
    if (lines.back().empty())
        lines.pop_back();
    return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (const auto& part : parts) {
        if (&part != parts.data())
            joined += separator;
        joined += part;
    }
    return joined;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\uFEFF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string shell_line(std::vector<std::string> words) {
    const auto is_plain = [](unsigned char byte) {
        return (byte < 0x80 && std::isalnum(byte)) || contains("/._-", std::string(1, byte));
    };
    for (auto& word : words) {
        if (word.empty() || !std::all_of(word.begin(), word.end(), is_plain)) {
            const auto parts = split(word, '\'');
            word = '\'' + join({parts.begin(), parts.end()}, "'\\''") + '\'';
        }
    }
    return join(words, " ");
}

std::chrono::seconds parse_duration(std::string_view text) {
    constexpr std::string_view units = "smhd";
    constexpr std::array<std::int64_t, 4> seconds_in{1, 60, 3600, 86400};
    const auto unit = text.empty() ? std::string_view::npos : units.find(text.back());
    const auto count = parse_number<std::uint32_t>(text.substr(0, text.size() - 1));
    if (unit == std::string_view::npos || !count)
        throw Error(ExitCode::bad_usage, quoted_text(text) + " is not a span of time; write one as 90s, 30m, 8h or 2d");
    return std::chrono::seconds(*count * seconds_in.at(unit));
}

std::string valid_utf8(std::string_view text) {
    std::string valid;
    valid.reserve(text.size());
    for_each_code_point(text,
                        [&](int code_point, std::string_view bytes) { valid += code_point < 0 ? "\uFFFD" : bytes; });
    return valid;
}

std::string printable(std::string_view text) {
    std::string safe;
    for_each_code_point(text, [&](int code_point, std::string_view bytes) {
        if (code_point == '\n')
            safe += "\\n";
        else if (code_point == '\t')
            safe += "\\t";
        else if (code_point < 0x20 || code_point == 0x7f)
            safe += formatted("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
        else if ((code_point >= 0x80 && code_point < 0xa0) || reorders_or_breaks_line(code_point))
            safe += formatted("\\u{:04x}", code_point);
        else
            safe += bytes;
    });
    return safe;
}

std::string quoted_text(std::string_view text) {
    constexpr std::size_t longest = 200;
    const auto kept = utf8_prefix(text, longest);
    return "'" + printable(kept) + (kept.size() < text.size() ? "...'" : "'");
}

} // namespace muntin
