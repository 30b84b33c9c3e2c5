#include "base/text.hpp"
#include "vt/line_text.hpp"
#include "vt/painter.hpp"
#include "vt/terminal.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace muntin;
using namespace muntin::vt;

namespace {

std::string random_output(std::mt19937& random, Size size) {
    static const std::vector<std::string> pieces{"word ",
                                                 "x",
                                                 "          ",
                                                 "a longer stretch of text",
                                                 "漢字",
                                                 "é",
                                                 "e\u0301",
                                                 "─│",
                                                 "✻",
                                                 "👍",
                                                 "👍🏽",
                                                 "👩‍💻",
                                                 "➡\ufe0f",
                                                 "🇫🇷",
                                                 "\r\n",
                                                 "\r\n",
                                                 "\r\n\n\n\n",
                                                 "\033[K",
                                                 "\033[1K",
                                                 "\033[12X",
                                                 "\033[2P",
                                                 "\033[J",
                                                 "\033[0m",
                                                 "\033[0m",
                                                 "\033[0m",
                                                 "\033[1;31m",
                                                 "\033[7m",
                                                 "\033[44m",
                                                 "\033[48;2;1;2;3m",
                                                 "\033[4:3;58;5;9m",
                                                 "\033]8;;\a",
                                                 "\033[?25l",
                                                 "\033[?25h",
                                                 "\033[5 q",
                                                 "\033[0 q"};
    std::string output;
    for (auto count = random() % 12; count > 0; --count) {
        if (const auto choice = random() % 16; choice == 0)
            output += "\033[" + std::to_string(1 + random() % size.rows) + ';' +
                      std::to_string(1 + random() % size.columns) + 'H';
        else if (choice == 1)
            output += "\033]8;;https://example.com/" + std::to_string(random()) + "\alink\033]8;;\a";
        else
            output += pieces[random() % pieces.size()];
    }
    return output;
}

// With Wrapping::keep_rows it leaves out which rows wrap: those on the screen are painted one by one, and never do.
std::string described(std::span<const Line> lines, Wrapping wrapping) {
    std::string text;
    for (Line line : lines) {
        const bool wraps = line.wraps && wrapping == Wrapping::join;
        // Keeps styled blanks at the end in the text.
        append_text(line, std::string(50 - columns_of(line), ' ') + (wraps ? '\\' : '|'));
        text += to_text({&line, 1}, Markup::ansi, Wrapping::keep_rows);
        int column = 0;
        for (const Run& run : line.runs)
            for (int cell = 0; cell < run.columns(); ++cell, ++column)
                if (run.link != 0)
                    text += std::to_string(column) + ' ' + line.links[run.link - 1] + '\n';
    }
    return text;
}

} // namespace

TEST_CASE("painting any screens into a second terminal gives back those screens and their scrollback") {
    for (unsigned seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const Size size{2 + static_cast<int>(random() % 38), 2 + static_cast<int>(random() % 6)};
        const bool with_scrollback = seed % 3 != 0;
        Terminal program(size);
        Terminal user(size);
        Canvas canvas(size);
        Painter painter({.erases_with_background = seed % 5 != 0});
        std::string scrollback;
        for (int frame = 0; frame < 60; ++frame) {
            const HistoryMark mark = program.history_end();
            program.feed(random_output(random, size));
            if (!with_scrollback && random() % 10 == 0) {
                user.feed("\033[2;1H\033[45m?\033[?7l\033[?25l");
                painter.forget();
            }
            const ScreenImage wanted = program.image();
            const auto departed = with_scrollback ? program.history(mark) : std::vector<Line>();
            for (int row = 0; row < size.rows; ++row)
                canvas.draw({0, row}, size.columns, wanted.rows[row]);
            std::string bytes;
            painter.paint_after(departed, canvas, wanted.cursor, bytes);
            INFO(printable(bytes));
            user.feed(bytes);
            REQUIRE(described(user.image().rows, Wrapping::keep_rows) == described(wanted.rows, Wrapping::keep_rows));
            scrollback += described(departed, Wrapping::join);
            REQUIRE(user.cursor() == wanted.cursor);
        }
        REQUIRE(described(user.history(), Wrapping::join) == scrollback);
    }
}

TEST_CASE("rectangles that overlap and cut wide characters show as on a canvas painted afresh") {
    const Size size{24, 3};
    std::mt19937 random(1);
    Terminal source({40, 1});
    Terminal user(size);
    Canvas canvas(size);
    Painter painter({});
    const auto between = [&](int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); };
    for (int frame = 0; frame < 1500; ++frame) {
        source.feed(random_output(random, source.size()));
        for (int count = between(1, 3); count > 0; --count)
            canvas.draw({between(-3, 25), between(-1, 3)}, between(-1, 20), source.image().rows[0], between(0, 9));
        std::string bytes;
        painter.paint(canvas, {}, bytes);
        user.feed(bytes);

        Terminal fresh(size);
        bytes.clear();
        Painter({}).paint(canvas, {}, bytes);
        fresh.feed(bytes);
        REQUIRE(described(user.image().rows, Wrapping::join) == described(fresh.image().rows, Wrapping::join));
    }
    CHECK(user.history().empty());
}
