#include "protocol/mirror.hpp"

namespace muntin::protocol {

void apply_frame(Frame& frame, vt::ScreenImage& screen) {
    screen.size = frame.size;
    screen.rows.resize(frame.size.rows);
    screen.cursor = frame.cursor;
    if (frame.title)
        screen.title = *frame.title;
    for (auto& row : frame.rows)
        std::swap(screen.rows[row.number], row.line);
}

} // namespace muntin::protocol
