#include "terminal_probe.hpp"

using namespace muntin;
using namespace muntin::test;
using namespace muntin::vt;

namespace {

Terminal letters_after(const std::string& output) {
    return terminal_after({4, 4}, "abcd\r\nefgh\r\nijkl\r\nmnop\033[2;2H" + output);
}

// Starts with the cursor on the "f".
std::string edited(const std::string& output) {
    return shown(letters_after(output));
}

Point cursor_after(const std::string& output) {
    return terminal_after({20, 10}, output).cursor().position;
}

const std::string inner_margins = "\033[?69h\033[2;3s\033[2;3r\033[2;2H";

} // namespace

TEST_CASE("the cursor stops at the edges and at margins that it is inside") {
    CHECK(cursor_after("\033[99999999999;999H") == Point{19, 9});
    CHECK(cursor_after("\033[5;5H\033[2A\033[3C\033[B\033[D\b") == Point{5, 3});
    CHECK(cursor_after("\033[3;6r\033[4H\033[9B") == Point{0, 5});
    CHECK(cursor_after("\033[3;6r\033[8H\033[9B") == Point{0, 9});
    CHECK(cursor_after("\033[3;6r\033[8;4H\033[9F") == Point{0, 2});
    CHECK(cursor_after("\033[?69h\033[5;9s\033[6G\033[20C") == Point{8, 0});
    CHECK(cursor_after("\033[?69h\033[5;9s\033[7G\r") == Point{4, 0});
}

TEST_CASE("origin mode counts from the margins") {
    auto terminal = terminal_after({20, 10}, "\033[?69h\033[5;9s\033[3;6r\033[?6h\033[2;2H\033[6n");
    CHECK(terminal.cursor().position == Point{5, 3});
    CHECK(terminal.take_replies() == "\033[2;2R");
    terminal.feed("\033[50;50H");
    CHECK(terminal.cursor().position == Point{8, 5});
}

TEST_CASE("reverse wrapping goes back to the row above") {
    CHECK(cursor_after("\n\b") == Point{0, 1});
    CHECK(cursor_after("\033[?45h\n\b") == Point{19, 0});
    CHECK(cursor_after("\033[?45h\033[42D") == Point{18, 7});
}

TEST_CASE("tab stops can be set and cleared") {
    CHECK(cursor_after("a\t") == Point{8, 0});
    CHECK(cursor_after("\t\t\t") == Point{19, 0});
    CHECK(cursor_after("\033[3g\033[4G\033H\r\t") == Point{3, 0});
    CHECK(cursor_after("\t\033[g\r\t") == Point{16, 0});
    CHECK(cursor_after("\033[19G\033[2Z") == Point{8, 0});
}

TEST_CASE("erasing takes in the cursor's cell") {
    CHECK(edited("\033[K") == "abcd|e|ijkl|mnop");
    CHECK(edited("\033[1K") == "abcd|  gh|ijkl|mnop");
    CHECK(edited("\033[2K") == "abcd||ijkl|mnop");
    CHECK(edited("\033[J") == "abcd|e");
    CHECK(edited("\033[1J") == "|  gh|ijkl|mnop");
    CHECK(edited("\033[2J").empty());
    CHECK(edited("\033[2X") == "abcd|e  h|ijkl|mnop");
}

TEST_CASE("erasing and scrolling fill with the background colour alone") {
    const Line blue{"    ", {{.style = {.background = Color::indexed(4)}, .bytes = 4, .count = 4}}};
    for (const char* edit : {"\033[2K", "\033[L", "\r\033[9P", "\033[2T"})
        CHECK(letters_after(std::string("\033[1;4;31;44m") + edit).image().rows[1] == blue);
}

TEST_CASE("selective erasing spares guarded text") {
    CHECK(edited("\033[1\"qX\033[0\"q\033[?2J") == "| X");
    CHECK(edited("\033[1\"qX\033[0\"q\033[2J").empty());
    CHECK(edited("\033[1\"qX\033[${") == "| X");
    CHECK(edited("\033VX\033W\033[${").empty());
    CHECK(edited("\033VX\033W\033[2J") == "| X");
}

TEST_CASE("characters, rows and columns are inserted and deleted") {
    CHECK(edited("\033[@") == "abcd|e fg|ijkl|mnop");
    CHECK(edited("\033[2P") == "abcd|eh|ijkl|mnop");
    CHECK(edited("\033[L") == "abcd||efgh|ijkl");
    CHECK(edited("\033[Mx") == "abcd|ixkl|mnop");
    CHECK(edited("\033[2M") == "abcd|mnop");
    CHECK(edited("\033['}") == "a bc|e fg|i jk|m no");
    CHECK(edited("\033['~") == "acd|egh|ikl|mop");
    CHECK(edited("\033[ @") == "bcd|fgh|jkl|nop");
    CHECK(edited("\r\0336") == " abc| efg| ijk| mno");
}

TEST_CASE("scrolling and wrapping stay inside the margins") {
    CHECK(edited("\033[2;3r\033[3H\n") == "abcd|ijkl||mnop");
    CHECK(edited("\033[2;3r\033[2H\033M") == "abcd||efgh|mnop");
    CHECK(edited(inner_margins + "\033[S") == "abcd|ejkh|i  l|mnop");
    CHECK(edited(inner_margins + "\033[L") == "abcd|e  h|ifgl|mnop");
    CHECK(edited(inner_margins + "\033[P") == "abcd|eg h|ijkl|mnop");
    CHECK(edited(inner_margins + "12345") == "abcd|e34h|i5 l|mnop");
}

TEST_CASE("rectangles are filled, erased, copied and restyled") {
    CHECK(edited("\033[42;2;2;3;3$x") == "abcd|e**h|i**l|mnop");
    CHECK(edited("\033[27;2;2;3;3$x") == edited(""));
    CHECK(edited("\033[2;2;3;99$z") == "abcd|e|i|mnop");
    CHECK(edited("\033[1;1;3;3;1;2;2$v") == "abcd|eabc|iefg|mijk");
    const auto marked_up = [](const std::string& output) {
        return to_text(letters_after(output).image().rows, Markup::ansi, Wrapping::keep_rows);
    };
    CHECK(marked_up("\033[2*x\033[2;2;3;2;1$r") == "abcd\ne\033[1mf\033[0mgh\ni\033[1mj\033[0mkl\nmnop\n");
    CHECK(marked_up("\033[1;4;2;1;7$t") == "abc\033[7md\033[0m\n\033[7me\033[0mfgh\nijkl\nmnop\n");
}

TEST_CASE("a saved cursor keeps its style and character set") {
    const auto image = terminal_after({9, 2}, "\033[2;3H\033[1m\033(0\0337\033[m\033(B\033[H\0338q").image();
    CHECK(to_text(image.rows, Markup::ansi, Wrapping::keep_rows) == "\n  \033[1m─\033[0m\n");
}

TEST_CASE("the alternate screen leaves the main one and its history alone") {
    auto terminal = terminal_after({4, 2}, "ab\033[?1049h\r1\r\n2\r\n3");
    CHECK(terminal.on_alternate_screen());
    CHECK(barred(history_and_screen(terminal)) == "2|3");
    terminal.feed("\033[?1049lc");
    CHECK(shown(terminal) == "abc");
    terminal.feed("\033[?47h");
    CHECK(shown(terminal) == "2|3");
    terminal.feed("\033[?1047l\033[?1047h");
    CHECK(shown(terminal).empty());
    CHECK(shown_after({4, 2}, "\033[?1049hold\033[?1049l\033[?1047h").empty());
}

TEST_CASE("a soft reset keeps the text, and a hard one only the history") {
    const std::string modes = "1\r\n2\r\n3\033[?1;6;2004h\033[4h\033[?25l\033[1m";
    const auto soft = terminal_after({4, 2}, modes + "\033[!px");
    CHECK(soft.image() == terminal_after({4, 2}, "2\r\n3\033[Hx").image());
    CHECK(soft.input_modes() == InputModes{.bracketed_paste = true});
    const auto hard = terminal_after({4, 2}, modes + "\033]2;t\a\033[>1u\033[?1049h\033cx");
    CHECK(hard.image() == terminal_after({4, 2}, "x").image());
    CHECK(hard.input_modes() == InputModes{});
    CHECK(barred(hard.history()) == "1");
}

TEST_CASE("only the rows that change are damaged") {
    auto terminal = letters_after("");
    CHECK(terminal.take_damage() == RowSet(0b1111));
    const auto damage_from = [&](std::string_view output) {
        terminal.feed(output);
        return terminal.take_damage().to_ulong();
    };
    CHECK(damage_from("x") == 0b0010);
    CHECK(damage_from("\033[31m\033[4H\033[6n\033]2;t\a") == 0);
    CHECK(damage_from("\033[K") == 0b1000);
    CHECK(damage_from("\033[2;3r\033[S\033[r") == 0b0110);
    CHECK(damage_from("\033[4H\n") == 0b1111);
    CHECK(damage_from("\033[?1049h") == 0b1111);
}

TEST_CASE("feeding a frame stops where a synchronized update ends") {
    Terminal terminal({9, 1});
    const std::string frame = "\033[?2026l\033[?2026ha\033[?2026l";
    CHECK(terminal.feed_frame(frame + "\033[?2026hb") == frame.size());
    CHECK_FALSE(terminal.synchronizing());
    CHECK(terminal.feed_frame("\033[?2026hb\033[?20") == 14);
    CHECK(terminal.synchronizing());
    CHECK(terminal.feed_frame("26lc\033[?2026h") == 3);
    terminal.feed("\033[?2026h");
    terminal.end_synchronizing();
    CHECK_FALSE(terminal.synchronizing());
}
