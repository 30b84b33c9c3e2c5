#include "base/text.hpp"
#include "support/eventually.hpp"
#include "support/tmux_server.hpp"
#include "vt/line_text.hpp"
#include "vt/painter.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>

using namespace muntin;
using namespace muntin::vt;

namespace {

// A painter whose terminal is a real tmux, which measures characters in its own way.
class TmuxEasel {
public:
    explicit TmuxEasel(Size size)
        : canvas(size),
          m_tmux(m_scratch, {.size = size, .command = {"cat"}, .program = *find_program("tmux", own_environment())}),
          m_tty(Descriptor::checked(::open(m_tmux.expand("%0", "#{pane_tty}").c_str(), O_WRONLY | O_NOCTTY),
                                    "cannot open the pane")) {}

    void paint(std::span<const Line> departed = {}) {
        std::string bytes;
        m_painter.paint_after(departed, canvas, {}, bytes);
        const std::string title = std::to_string(++m_frames);
        REQUIRE(write_all(m_tty.number(), bytes + "\033]2;" + title + "\a"));
        REQUIRE(test::eventually([&] { return m_tmux.expand("%0", "#{pane_title}") == title; }));
    }

    // With history, and with wrapped rows joined.
    std::vector<std::string> lines() const {
        const std::string text = m_tmux.run({"capture-pane", "-p", "-J", "-S", "-", "-t", "%0"});
        std::vector<std::string> lines;
        for (const auto line : split(text, '\n'))
            lines.emplace_back(line.substr(0, line.find_last_not_of(' ') + 1));
        return lines;
    }

    Canvas canvas;

private:
    test::Scratch m_scratch;
    test::TmuxServer m_tmux;
    Descriptor m_tty;
    Painter m_painter{{}};
    int m_frames = 0;
};

Line plain_line(std::string_view text, bool wraps = false) {
    Line line{.wraps = wraps};
    append_text(line, text);
    return line;
}

} // namespace

TEST_CASE("in tmux, disputed characters leave the border in its column and nothing behind them") {
    const std::vector<std::string> characters{"➡\ufe0f",
                                              "🇫🇷",
                                              "👩‍💻",
                                              "👍🏽",
                                              "👨‍👩‍👧‍👦",
                                              "1\ufe0f\u20e3",
                                              "\U0001fae8",
                                              "\u2630",
                                              "\U0001f3f3\ufe0f\u200d🌈",
                                              "का"};
    const Size size{12, static_cast<int>(characters.size())};
    TmuxEasel easel(size);
    const auto fill = [&](const std::function<std::string(const std::string&)>& text_for) {
        for (int row = 0; row < size.rows; ++row)
            easel.canvas.draw({0, row}, size.columns, plain_line(text_for(characters[row])));
        easel.paint();
    };
    fill([](const std::string&) { return "xxxx|xxxxxxx"; });
    // Against the border, and against the terminal's edge.
    fill([](const std::string& character) {
        const std::string padded = std::string(4 - columns_of(character), '.') + character;
        return padded + "|..." + padded;
    });
    // A capture does not show columns, so the border is found by writing over the one that it should be in.
    for (int row = 0; row < size.rows; ++row)
        easel.canvas.draw({4, row}, 1, plain_line("#"));
    easel.paint();
    const auto lines = easel.lines();
    REQUIRE(lines.size() == characters.size());
    for (const std::string& line : lines) {
        CHECK(contains(line, "#....."));
        CHECK(line.find_first_of("x|") == std::string::npos);
    }
    fill([](const std::string&) { return "    |"; });
    CHECK(easel.lines() == std::vector<std::string>(size.rows, "    |"));
}

TEST_CASE("in tmux, departed lines reach the history once, in order, and rejoin when copied") {
    TmuxEasel easel({6, 3});
    const std::vector<Line> departed{plain_line("first"),       plain_line("abc   ", true), plain_line("defghi", true),
                                     plain_line("jklmn", true), plain_line("漢字"),         plain_line(""),
                                     plain_line("1234👍", true), plain_line("end   ", true)};
    easel.canvas.draw({0, 0}, 6, departed[0]);
    easel.paint();
    easel.canvas.draw({0, 0}, 6, {});
    easel.paint(departed);
    easel.canvas.draw({0, 0}, 6, plain_line("top"));
    easel.paint();
    CHECK(easel.lines() == std::vector<std::string>{"first", "abc   defghijklmn漢字", "", "1234👍end   top", "", ""});
}
