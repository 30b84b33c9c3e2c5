#include "peers/libvterm.hpp"

#include "base/text.hpp"
#include "support/tmux_screen.hpp"
#include "vt/line_text.hpp"
#include "vt/terminal.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace muntin;

namespace {

// Each # is a small number.
const std::string common_pieces =
    "abc|d|efghijklmno|p q|é|─|\r|\n|\r\n|\b|\t|\0337|\0338|\033D|\033E|\033M|\033H|"
    "\033[#;#H|\033[#;#H|\033[#A|\033[#B|\033[#C|\033[#D|\033[#E|\033[#F|\033[#G|\033[#d|\033[#Z|\033[J|\033[1J|"
    "\033[K|\033[1K|\033[2K|\033[#X|\033[#S|\033[#T|\033[4h|\033[4l|\033[?7l|\033[?7h|\033[4#m|\033[g|";
// No stream has both: outside the margins, the two peers insert and delete in ways that DEC's terminals do not.
const std::string margin_pieces = common_pieces + "\033[2;5r|\033[1;4r|\033[r|\033[?6h|\033[?6l";
const std::string shifting_pieces = common_pieces + "\033[#@|\033[#P|\033[#L|\033[#M";

std::string random_stream(unsigned seed) {
    const auto pieces = split(seed % 2 ? margin_pieces : shifting_pieces, '|');
    std::mt19937 random(seed);
    // The cursor is saved, since terminals differ on restoring one that never was.
    std::string stream = "\033c\0337";
    for (int count = 0; count < 30; ++count)
        for (const char byte : pieces[random() % (count % 3 == 0 ? 6 : pieces.size())])
            stream += byte == '#' ? static_cast<char>('0' + random() % 8) : byte;
    return stream;
}

} // namespace

TEST_CASE("random streams give the screen that libvterm and tmux agree on") {
    constexpr Size size{12, 6};
    constexpr unsigned streams = 200;
    test::TmuxScreen tmux(size);
    unsigned agreed = 0;
    for (unsigned seed = 0; seed < streams; ++seed) {
        const auto stream = random_stream(seed);
        test::Libvterm libvterm(size);
        libvterm.feed(stream);
        tmux.feed(stream);
        if (libvterm.text() != tmux.text())
            continue;
        ++agreed;
        vt::Terminal terminal(size);
        terminal.feed(stream);
        INFO(printable(stream));
        CHECK(to_text(terminal.image().rows, vt::Markup::plain, vt::Wrapping::keep_rows) == libvterm.text());
    }
    CHECK(agreed > streams / 3);
}
