#include "agents/screen_signs.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"

#include <algorithm>
#include <utility>

namespace muntin::agents {
namespace {

// "12s", "(1m", "3.5s)" or "0:42".
bool is_timer(std::string_view word) {
    static const Pattern timer(R"(\W*((\d+(\.\d+)?(ms|s|m|h))+|\d+(:\d\d)+)\W*$)");
    return word.find_first_of("0123456789") != std::string_view::npos && timer.matches(word);
}

// Spinners are punctuation, or symbols from U+0080 to U+00BF and U+2000 to U+2FFF, or emoji.
void append_letters(std::string_view word, std::string& letters) {
    bool kept = false;
    for (const unsigned char byte : word) {
        if (!is_continuation(byte))
            kept = byte < 0x80 ? std::isalnum(byte) != 0 : byte != 0xc2 && byte != 0xe2 && byte < 0xef;
        if (kept)
            letters += static_cast<char>(byte);
    }
}

std::optional<std::time_t> next_time_of_day(const std::vector<Pattern::Capture>& parts, std::time_t now) {
    const auto part = [&](std::string_view group) {
        const auto found = std::ranges::find(parts, group, &Pattern::Capture::group);
        return found == parts.end() ? std::string_view() : found->text;
    };
    const auto hour = parse_number<int>(part("hour"));
    if (!hour)
        return std::nullopt;
    const auto meridiem = part("meridiem");
    std::tm time{};
    ::localtime_r(&now, &time);
    time.tm_hour = meridiem.empty() ? *hour : *hour % 12 + (meridiem[0] == 'p' || meridiem[0] == 'P' ? 12 : 0);
    time.tm_min = parse_number<int>(part("minute")).value_or(0);
    // The limit may end at any moment of that minute.
    time.tm_sec = 59;
    time.tm_isdst = -1;
    if (auto today = time; std::mktime(&today) <= now)
        ++time.tm_mday;
    return std::mktime(&time);
}

} // namespace

std::size_t progress_mark(const vt::ScreenImage& screen) {
    std::string letters;
    bool passed_spinner = false;
    for (auto at = screen.rows.size(); at-- > 0;) {
        const auto start = letters.size();
        bool timed = false;
        for (const auto word : split(screen.rows[at].text, ' ')) {
            if (is_timer(word))
                timed = true;
            else
                append_letters(word, letters);
        }
        // The lowest row with a timer is the spinner's, whose words change for the sake of it.
        if (timed && !std::exchange(passed_spinner, true))
            letters.resize(start);
    }
    return std::hash<std::string>()(letters);
}

std::optional<UsageLimit> usage_limit_on(const Agent& agent, const vt::ScreenImage& screen, std::time_t now) {
    // The time may have been wrapped onto one of the rows below.
    constexpr std::size_t rows_in_message = 3;
    const auto& rows = screen.rows;
    for (auto at = rows.size(); at-- > 0;) {
        if (!agent.usage_limit.matches(rows[at].text))
            continue;
        std::string message = rows[at].text;
        for (auto next = at + 1; next < std::min(rows.size(), at + rows_in_message); ++next)
            message.append(" ").append(trimmed(rows[next].text));
        return UsageLimit{next_time_of_day(agent.usage_limit.captures(message), now)};
    }
    return std::nullopt;
}

} // namespace muntin::agents
