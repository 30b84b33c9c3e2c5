#include "base/text.hpp"
#include "vt/line_text.hpp"
#include "vt/painter.hpp"

#include <doctest/doctest.h>

using namespace muntin;
using namespace muntin::vt;

namespace {

Line styled_line(std::string_view text, const Style& style = {}) {
    Line line;
    append_text(line, text, style);
    return line;
}

// A blank 20x4 screen that has been painted once.
struct Easel {
    explicit Easel(Capabilities capabilities = {}) : painter(capabilities) { first_frame = paint(); }

    std::string paint(std::span<const Line> departed = {}) {
        std::string bytes;
        painter.paint_after(departed, canvas, cursor, bytes);
        return bytes;
    }
    std::string show(const Line& line, int row = 0) {
        canvas.draw({0, row}, 20, line);
        return paint();
    }

    Canvas canvas{{20, 4}};
    Painter painter;
    Cursor cursor;
    std::string first_frame;
};

} // namespace

TEST_CASE("an echoed key costs its one byte") {
    Easel easel;
    easel.cursor.position.column = 2;
    easel.show(styled_line("> "));
    easel.cursor.position.column = 3;
    CHECK(easel.show(styled_line("> x")) == "x");
}

TEST_CASE("drawing what is already shown yields no bytes") {
    Easel easel;
    const Line line = styled_line("same 漢 👩‍💻", {.foreground = Color::indexed(1)});
    easel.show(line);
    CHECK(easel.show(line).empty());
    easel.canvas.draw({0, 0}, 20, styled_line("for a moment"));
    CHECK(easel.show(line).empty());
    easel.canvas = Canvas({20, 4});
    CHECK(easel.show(line).empty());
}

TEST_CASE("only a frame of several rows is synchronized and hides the cursor") {
    Easel easel;
    CHECK_FALSE(contains(easel.show(styled_line("one")), "\033[?"));
    easel.canvas.draw({0, 1}, 20, styled_line("b"));
    CHECK(easel.show(styled_line("a")) == "\033[?2026h\033[?25la\033[K\r\nb\033[H\033[?25h\033[?2026l");
    easel.cursor.visible = false;
    CHECK(easel.paint() == "\033[?25l");
    easel.canvas.draw({0, 1}, 20, styled_line("d"));
    CHECK_FALSE(contains(easel.show(styled_line("c")), "\033[?25"));
}

TEST_CASE("the cursor's shape is the user's until a program asks for another") {
    Easel easel;
    CHECK_FALSE(contains(easel.first_frame, " q"));
    easel.cursor.shape = CursorShape::bar;
    CHECK(easel.paint() == "\033[6 q");
    easel.painter.forget();
    easel.cursor.shape = CursorShape::standard;
    CHECK(contains(easel.paint(), "\033[0 q"));
}

TEST_CASE("blanks are erased where that gives the same cells") {
    const Line bar = styled_line(std::string(20, ' '), {.background = Color::indexed(4)});
    CHECK(Easel().show(bar) == "\033[44m\033[K\033[0m");
    CHECK(contains(Easel({.erases_with_background = false}).show(bar), bar.text));
    Easel easel;
    easel.show(styled_line("0123456789abc|"));
    CHECK(easel.show(styled_line("             |")) == "\033[13X");
}

TEST_CASE("colours and underlines are reduced to what the terminal has") {
    const Style style{.foreground = Color::rgb({255, 95, 95}), .underline = Underline::curly};
    const auto pen_for = [&](ColorDepth depth) {
        const std::string bytes = Easel({.colors = depth, .styled_underlines = false}).show(styled_line("x", style));
        return bytes.substr(0, bytes.find('x'));
    };
    CHECK(pen_for(ColorDepth::direct) == "\033[4;38;2;255;95;95m");
    CHECK(pen_for(ColorDepth::indexed) == "\033[4;38;5;203m");
    CHECK(pen_for(ColorDepth::sixteen) == "\033[4;91m");
    CHECK(pen_for(ColorDepth::eight) == "\033[4;31m");
    CHECK(pen_for(ColorDepth::none) == "\033[4m");
}

TEST_CASE("text stays legible with eight colours") {
    const Capabilities eight{.colors = ColorDepth::eight};
    const Style reds = nearest_style({.foreground = Color::indexed(9), .background = Color::indexed(1)}, eight);
    CHECK(reds.foreground != reds.background);
    CHECK(nearest_style({.foreground = Color::indexed(8)}, eight) == Style());
}

TEST_CASE("a terminal without UTF-8 gets ASCII in the same columns") {
    CHECK(Easel({.utf8 = false}).show(styled_line("╭─│漢e\u0301❯")) == "+-|? e>\r");
}

TEST_CASE("a link is closed within its frame, and left out where it is not understood") {
    Line line = styled_line("x");
    line.links = {"https://example.com/\033"};
    line.runs[0].link = 1;
    CHECK(Easel().show(line).ends_with(";" + printable(line.links[0]) + "\033\\x\033]8;;\033\\\r"));
    CHECK(Easel({.links = false}).show(line) == "x\r");
}

TEST_CASE("only characters of disputed width are fenced in") {
    CHECK(Easel().show(styled_line("│漢é")) == "│漢é\r");
    CHECK(Easel().show(styled_line("➡\ufe0f|")) == "  \r➡\ufe0f\033[1;3H|\r");
    CHECK(contains(Easel().show(styled_line(std::string(18, '.') + "👩‍💻")), "\033[?7l👩‍💻\033[?7h"));
}

TEST_CASE("a line that is already at the top leaves by one line feed") {
    Easel easel;
    const Line top = styled_line("top");
    easel.show(top);
    easel.show(styled_line("next"), 1);
    easel.canvas.draw({0, 0}, 20, styled_line("next"));
    easel.canvas.draw({0, 1}, 20, {});
    CHECK(easel.paint({&top, 1}) == "\033[?2026h\033[?25l\033[4H\n\033[H\033[?25h\033[?2026l");
}
