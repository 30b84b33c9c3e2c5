#include "support/tmux_screen.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "support/eventually.hpp"
#include "vt/capture.hpp"

namespace muntin::test {

TmuxScreen::TmuxScreen(Size size)
    : m_server(m_scratch, {size, {"/bin/sh", "-c", R"(stty raw -echo; printf '\033]2;0\a'; cat >/dev/null)"}}),
      m_tty(m_server.expand("%0", "#{pane_tty}")) {
    await_title();
}

void TmuxScreen::feed(const std::string& output) {
    run_command({.arguments = {"/bin/sh", "-c", R"(cat >"$0")", m_tty},
                 .input = output + "\033]2;" + std::to_string(++m_title) + "\a",
                 .environment = m_scratch.environment()});
    await_title();
}

void TmuxScreen::resize(Size size) {
    m_server.run({"resize-window", "-x", std::to_string(size.columns), "-y", std::to_string(size.rows)});
}

std::string TmuxScreen::text() const {
    return m_server.capture("%0") + '\n';
}

vt::ScreenImage TmuxScreen::image() const {
    const auto output = m_server.run({"capture-pane", "-p", "-e", "-N", ";", "display-message", "-p",
                                      "#{pane_width}x#{pane_height} #{cursor_x} #{cursor_y}"});
    const auto capture = std::string_view(output).substr(0, output.rfind('\n') + 1);
    const auto facts = split(std::string_view(output).substr(capture.size()), ' ');
    auto image = vt::replay_capture(capture, parse_size(facts.at(0))).image();
    // Where a wrap is pending, tmux counts the cursor as past the last column.
    image.cursor.position = {std::min(parse_number<int>(facts.at(1)).value(), image.size.columns - 1),
                             parse_number<int>(facts.at(2)).value()};
    return image;
}

// A title follows all output, to show when tmux has come to its end.
void TmuxScreen::await_title() const {
    if (!eventually([&] { return m_server.expand("%0", "#{pane_title}") == std::to_string(m_title); }))
        throw Error("tmux did not take in the output");
}

} // namespace muntin::test
