#include "vt/capture.hpp"

#include "base/text.hpp"

namespace muntin::vt {

Terminal replay_capture(std::string_view capture, Size size) {
    const auto rows = lines_of(capture);
    Terminal terminal(clamp_screen(size), {.history_lines = rows.size()});
    for (const auto& row : rows) {
        if (&row != rows.data())
            terminal.feed("\r\n");
        terminal.feed(row);
    }
    return terminal;
}

} // namespace muntin::vt
