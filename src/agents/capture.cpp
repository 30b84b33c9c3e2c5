#include "agents/capture.hpp"

#include "agents/tracker.hpp"
#include "vt/capture.hpp"
#include "vt/line_text.hpp"

#include <algorithm>

namespace muntin::agents {

vt::ScreenImage screen_from_capture(std::string_view capture, std::optional<Size> size) {
    capture = without_byte_order_mark(capture);
    if (!size) {
        size = Size{.rows = static_cast<int>(std::min<std::size_t>(lines_of(capture).size(), largest_screen.rows))};
        for (const auto& row : vt::replay_capture(capture, {largest_screen.columns, size->rows}).image().rows)
            size->columns = std::max(size->columns, vt::columns_of(row));
    }
    return vt::replay_capture(capture, *size).image();
}

Reading classify(const Agent& agent, const vt::ScreenImage& screen) {
    Tracker tracker(agent);
    tracker.see(screen, {});
    return tracker.reading();
}

} // namespace muntin::agents
