#include "agents/capture.hpp"

#include "agents/tracker.hpp"
#include "vt/line_text.hpp"
#include "vt/terminal.hpp"

#include <algorithm>

namespace muntin::agents {
namespace {

vt::ScreenImage played(const std::vector<std::string_view>& lines, Size size) {
    vt::Terminal terminal(clamp_screen(size), {.history_lines = 0});
    for (const auto& line : lines) {
        if (&line != lines.data())
            terminal.feed("\r\n");
        terminal.feed(line);
    }
    return terminal.image();
}

} // namespace

vt::ScreenImage screen_from_capture(std::string_view capture, std::optional<Size> size) {
    constexpr std::string_view byte_order_mark = "\uFEFF";
    if (capture.starts_with(byte_order_mark))
        capture.remove_prefix(byte_order_mark.size());
    const auto lines = lines_of(capture);
    if (!size) {
        size = Size{.rows = static_cast<int>(std::min<std::size_t>(lines.size(), largest_screen.rows))};
        for (const auto& row : played(lines, {largest_screen.columns, size->rows}).rows)
            size->columns = std::max(size->columns, vt::columns_of(row));
    }
    return played(lines, *size);
}

Reading classify(const Agent& agent, const vt::ScreenImage& screen) {
    Tracker tracker(agent);
    tracker.see(screen, {});
    return tracker.reading();
}

} // namespace muntin::agents
