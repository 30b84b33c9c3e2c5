#include "vt/terminal.hpp"

#include "vt/control/interpreter.hpp"
#include "vt/parser/parser.hpp"

namespace muntin::vt {

struct Terminal::Parts {
    Parts(Size size, TerminalOptions options)
        : screen(clamp_screen(size), options.history_lines), interpreter(screen, outbox, options.report_checksums) {}

    Screen screen;
    Outbox outbox;
    Interpreter interpreter;
    Parser parser;
};

Terminal::Terminal(Size size, TerminalOptions options) : m_parts(std::make_unique<Parts>(size, options)) {}
Terminal::Terminal(Terminal&&) noexcept = default;
Terminal& Terminal::operator=(Terminal&&) noexcept = default;
Terminal::~Terminal() = default;

void Terminal::feed(std::string_view output) {
    while (!output.empty())
        output.remove_prefix(feed_frame(output));
}

std::size_t Terminal::feed_frame(std::string_view output) {
    return m_parts->parser.feed(output, m_parts->interpreter);
}

bool Terminal::synchronizing() const {
    return m_parts->interpreter.synchronizing();
}

void Terminal::end_synchronizing() {
    m_parts->interpreter.end_synchronizing();
}

void Terminal::resize(Size size) {
    m_parts->screen.resize(clamp_screen(size));
}

void Terminal::set_palette(std::span<const PaletteEntry> entries) {
    m_parts->interpreter.set_palette(entries);
}

Size Terminal::size() const {
    return m_parts->screen.size();
}

Cursor Terminal::cursor() const {
    return m_parts->interpreter.cursor();
}

InputModes Terminal::input_modes() const {
    return m_parts->interpreter.input_modes();
}

bool Terminal::on_alternate_screen() const {
    return m_parts->screen.on_alternate();
}

const std::string& Terminal::title() const {
    return m_parts->interpreter.title();
}

void Terminal::read_row(int row, Line& line) const {
    m_parts->screen.read_row(row, line);
}

ScreenImage Terminal::image() const {
    ScreenImage image{size(), std::vector<Line>(size().rows), cursor(), title()};
    for (int row = 0; row < image.size.rows; ++row)
        read_row(row, image.rows[row]);
    return image;
}

RowSet Terminal::take_damage() {
    RowSet damage;
    m_parts->screen.grid().take_damage([&](int row) { damage.set(row); });
    return damage;
}

HistoryMark Terminal::history_end() const {
    return HistoryMark{m_parts->screen.history().pushed()};
}

std::vector<Line> Terminal::history(HistoryMark since, std::size_t limit, std::size_t most_bytes) const {
    // From the very start there is no counting: at a narrower width, history holds more rows than ever entered it.
    if (since != HistoryMark{}) {
        const auto end = static_cast<std::uint64_t>(history_end());
        limit = std::min<std::uint64_t>(limit, end - std::min(end, static_cast<std::uint64_t>(since)));
    }
    return m_parts->screen.history().newest(limit, most_bytes, size().columns);
}

std::uint64_t Terminal::history_erasures() const {
    return m_parts->interpreter.history_erasures();
}

bool Terminal::history_is_compressible() const {
    return m_parts->screen.history().compressible();
}

void Terminal::compress_history(std::size_t bytes) {
    m_parts->screen.history().compress(bytes);
}

std::string Terminal::take_replies() {
    return m_parts->outbox.take_replies();
}

std::vector<Notice> Terminal::take_notices() {
    return m_parts->outbox.take_notices();
}

} // namespace muntin::vt
