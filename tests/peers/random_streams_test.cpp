#include "peers/libvterm.hpp"

#include "base/text.hpp"
#include "support/tmux_screen.hpp"
#include "vt/line_text.hpp"
#include "vt/terminal.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace muntin;

namespace {

// Each # is a small number. The cursor is moved before it is saved, since both peers forget a pending wrap there.
const std::string common_pieces =
    "abc|d|efghijklmno|p "
    "q|é|─|rstuvwxyz0123456789ABCDEFGHI|\r|\n|\r\n|\b|\t|\033[#G\0337|\0338|\033D|\033E|\033M|\033H|"
    "\033[#;#H|\033[#;#H|\033[#A|\033[#B|\033[#C|\033[#D|\033[#E|\033[#F|\033[#G|\033[#d|\033[#Z|\033[J|\033[1J|"
    "\033[K|\033[1K|\033[2K|\033[#X|\033[#S|\033[#T|\033[4h|\033[4l|\033[?7l|\033[?7h|\033[4#m|\033[g|";
// No stream has both: outside the margins, the two peers insert and delete in ways that DEC's terminals do not.
const std::string margin_pieces = common_pieces + "\033[2;5r|\033[1;4r|\033[r|\033[?6h|\033[?6l";
const std::string shifting_pieces = common_pieces + "\033[#@|\033[#P|\033[#L|\033[#M";

const std::string styled_pieces =
    common_pieces +
    "\033[m|\033[1m|\033[3m|\033[4m|\033[5m|\033[7m|\033[9m|\033[2#m|\033[3#m|\033[9#m|\033[10#m|\033[39m|"
    "\033[49m|\033[4:3m|\033[38;5;1##m|\033[48;2;#;##;1##m|\033[1;4;3#m|\033[2J|\033[#L|\033[#P";
// Each screen gets a saved cursor of its own: in xterm and here it has one, and in the peers they share it.
const std::string unicode_pieces =
    common_pieces + "漢|字漢字|한|🎉|e\u0301|x\u0300\u0301|漢|🎉 |\033[#`|\033[#;#f|"
                    "\033[#G\033[?1049h\0337|\033[?1049l\033[#G\0337|\033[?1047h\033[#G\0337|\033[?1047l\033[#G\0337";

std::string random_stream(unsigned seed) {
    const std::array kinds{&margin_pieces, &shifting_pieces, &styled_pieces, &unicode_pieces};
    const auto pieces = split(*kinds.at(seed % kinds.size()), '|');
    std::mt19937 random(seed);
    // The cursor is saved, since terminals differ on restoring one that never was.
    std::string stream = "\033[?1049l\033c\0337";
    for (int count = 0; count < 30; ++count)
        for (const char byte : pieces[random() % (count % 3 == 0 ? 6 : pieces.size())])
            stream += byte == '#' ? static_cast<char>('0' + random() % 8) : byte;
    return stream;
}

std::string text_of(const vt::ScreenImage& image) {
    return to_text(image.rows, vt::Markup::plain, vt::Wrapping::keep_rows);
}

// Calls visit(place, style) for each character but a blank.
void for_each_character(const vt::ScreenImage& image, const std::function<void(Point, vt::Style)>& visit) {
    for (int row = 0; row < image.size.rows; ++row) {
        const vt::Line& line = image.rows[row];
        int column = 0;
        for (const vt::Run& run : line.runs)
            for (int count = 0; count < run.count; ++count, column += run.width)
                if (!line.text.substr(vt::fitting_prefix(line.text, column).size()).starts_with(' '))
                    visit({column, row}, run.style);
    }
}

bool styled_alike(const vt::ScreenImage& image, const test::Libvterm& libvterm) {
    bool alike = true;
    for_each_character(image, [&](Point at, vt::Style style) { alike &= style == libvterm.style_at(at); });
    return alike;
}

} // namespace

TEST_CASE("random streams give the text, cursor and styles that libvterm and tmux agree on") {
    constexpr unsigned streams = 400;
    unsigned seed = 0;
    unsigned agreed = 0;
    // On the wider screen, runs of text are long enough for the vector paths.
    for (const Size size : {Size{12, 6}, Size{40, 9}}) {
        test::TmuxScreen tmux(size);
        for (const unsigned end = seed + streams / 2; seed < end; ++seed) {
            const auto stream = random_stream(seed);
            INFO(printable(stream));
            test::Libvterm libvterm(size);
            libvterm.feed(stream);
            tmux.feed(stream);
            const auto theirs = tmux.image();
            if (libvterm.text() != text_of(theirs) || libvterm.cursor() != theirs.cursor.position ||
                libvterm.has_half_a_character())
                continue;
            ++agreed;
            vt::Terminal terminal(size);
            terminal.feed(stream);
            const auto ours = terminal.image();
            CHECK(text_of(ours) == libvterm.text());
            CHECK(ours.cursor.position == libvterm.cursor());
            CHECK((styled_alike(ours, libvterm) || !styled_alike(theirs, libvterm)));
        }
    }
    CHECK(agreed > streams / 2);
}
