#include "terminal_probe.hpp"

using namespace muntin;
using namespace muntin::test;
using namespace muntin::vt;

namespace {

std::vector<Notice> notices_from(const std::string& output) {
    return terminal_after({9, 2}, output).take_notices();
}

InputModes modes_after(std::string_view output) {
    return terminal_after({9, 2}, output).input_modes();
}

} // namespace

TEST_CASE("an agent's first queries are answered in order") {
    const auto replies = replies_to("\033[>0q\033[?u\033]7501;?\a\033_Gi=31,a=q;AAAA\033\\\033[c");
    CHECK(replies.starts_with("\033P>|muntin "));
    CHECK(replies.ends_with("\033\\\033[?0u\033]7501;?\033\\\033[?64;6;21;22;28;52c"));
}

TEST_CASE("status, position and sizes are reported") {
    CHECK(replies_to("\033[5n\033[3;7H\033[6n\033[?6n") == "\033[0n\033[3;7R\033[?3;7;1R");
    CHECK(replies_to("\033[14t\033[16t\033[18t") == "\033[4;384;640t\033[6;16;8t\033[8;24;80t");
}

TEST_CASE("a program that asks about a VT420's equipment is told that there is none") {
    CHECK(replies_to("\033[?15n\033[?25n\033[?26n") == "\033[?13n\033[?21n\033[?27;0;0;0n");
    CHECK(replies_to("\033[?55n\033[?56n\033[?75n\033[?85n") == "\033[?53n\033[?57;0n\033[?70n\033[?83n");
    CHECK(replies_to("\033[?62n\033[?63;9n\033[15n\033[?7n") == "\033[0*{\033P9!~0000\033\\");
}

TEST_CASE("modes are reported as set, reset, permanent or unknown") {
    CHECK(replies_to("\033[?2026$p\033[?2004h\033[?2004$p") == "\033[?2026;2$y\033[?2004;1$y");
    CHECK(replies_to("\033[?2027$p\033[?1016$p\033[?777$p") == "\033[?2027;3$y\033[?1016;2$y\033[?777;0$y");
    CHECK(replies_to("\033[4h\033[4$p\033[8$p") == "\033[4;1$y\033[8;0$y");
    CHECK(replies_to("\033[19h\033[19$p\033[?19$p") == "\033[19;4$y\033[?19;0$y");
    CHECK(replies_to("\033[>4;?m\033[>4;2m\033[?4m") == "\033[>4;0m\033[>4;2m");
}

TEST_CASE("input modes follow the program") {
    CHECK(modes_after("\033[?1;1004;2004;1000;1003;1006h\033=\033[20h\033[>4;1m") ==
          InputModes{true, true, true, true, true, false, MouseTracking::motion, MouseEncoding::sgr, 0, 1});
    CHECK(modes_after("\033[?1003;1006h\033[?1000;1015l") == InputModes{.mouse_encoding = MouseEncoding::sgr});
    CHECK(modes_after("\033[>4;2m\033[>4m") == InputModes{});
    CHECK(modes_after("\033[?2004h\033[?2004s\033[?2004l\033[?2004r").bracketed_paste);
    CHECK(modes_after("\033[?1049h").wheel_sends_arrows);
    CHECK_FALSE(modes_after("\033[?1049h\033[?1007l").wheel_sends_arrows);
}

TEST_CASE("each screen has its own stack of kitty flags") {
    CHECK(modes_after("\033[>1u\033[>7u\033[<u").kitty_flags == 1);
    CHECK(modes_after("\033[>1u\033[<9u").kitty_flags == 0);
    CHECK(modes_after("\033[=3u\033[=8;2u\033[=1;3u").kitty_flags == 10);
    CHECK(modes_after("\033[>1u\033[?1049h").kitty_flags == 0);
    CHECK(modes_after("\033[>1u\033[?1049h\033[>5u\033[?1049l").kitty_flags == 1);
}

TEST_CASE("colour queries are answered with the viewer's colours") {
    auto terminal = terminal_after({9, 2}, "\033]11;?\a\033[?996n");
    CHECK(terminal.take_replies() == "\033]11;rgb:0000/0000/0000\a\033[?997;1n");
    const std::vector<PaletteEntry> light{
        {PaletteSlot::background, {255, 255, 255}}, {PaletteSlot::foreground, {1, 2, 3}}, {PaletteSlot{1}, {4, 5, 6}}};
    terminal.feed("\033[?2031h");
    terminal.set_palette(light);
    terminal.set_palette(light);
    CHECK(terminal.take_replies() == "\033[?997;2n");
    terminal.feed("\033]4;1;?;256;?\033\\\033]11;?;?\a");
    CHECK(terminal.take_replies() ==
          "\033]4;1;rgb:0404/0505/0606\033\\\033]11;rgb:ffff/ffff/ffff\a\033]12;rgb:0101/0202/0303\a");
}

TEST_CASE("a colour that the program sets is reported until it is reset") {
    CHECK(replies_to("\033]4;1;#123456;1;?\a\033]104\a\033]4;1;?\a") ==
          "\033]4;1;rgb:1212/3434/5656\a\033]4;1;rgb:cdcd/0000/0000\a");
    CHECK(replies_to("\033]10;bad;rgb:f/f/f\a\033]11;?\a\033]111\a\033]11;?\a") ==
          "\033]11;rgb:ffff/ffff/ffff\a\033]11;rgb:0000/0000/0000\a");
}

TEST_CASE("settings and capabilities are reported") {
    CHECK(replies_to("\033[1;38;5;99m\033P$qm\033\\") == "\033P1$r0;1;38;5;99m\033\\");
    CHECK(replies_to("\033[2;9r\033P$qr\033\\\033[5 q\033P$q q\033\\") == "\033P1$r2;9r\033\\\033P1$r5 q\033\\");
    CHECK(replies_to("\033P+q436f;5463\033\\") == "\033P1+r436F=323536\033\\\033P1+r5463\033\\");
}

TEST_CASE("no answer holds text that the program chose") {
    CHECK(replies_to("\033]0;rm\a\033[20t\033[21t\033]52;c;cm0=\a\033]52;c;?\a\005").empty());
    CHECK(replies_to("\033P$qrm\033\\\033P+q726d\033\\") == "\033P0$r\033\\\033P0+r\033\\");
}

TEST_CASE("a program cannot resize its window") {
    CHECK(terminal_after({9, 2}, "\033[8;50;100t\033[?40h\033[?3h\033[132$|").size() == Size{9, 2});
}

TEST_CASE("the screen can be read back only when checksums are on") {
    const std::string request = "ab\033[7;0;1;1;1;3*y";
    CHECK(replies_to(request).empty());
    CHECK(terminal_after({9, 2}, request, {.report_checksums = true}).take_replies() == "\033P7!~00E3\033\\");
}

TEST_CASE("titles are clean, short, and can be saved") {
    CHECK(terminal_after({9, 2}, "\033]0;✳ a\tb\xc2\x9b\xff\033\\").title() == "✳ ab\uFFFD");
    CHECK(terminal_after({9, 2}, "\033]2;" + std::string(5000, 't') + "\a").title().size() == 1024);
    CHECK(terminal_after({9, 2}, "\033]2;a\a\033[22t\033]2;b\a\033[23t\033[23t\033]1;c\a").title() == "a");
}

TEST_CASE("bells, notifications, clipboard writes and status reports are noticed") {
    using Kind = Notice::Kind;
    CHECK(notices_from("\a\a\033]9;done\a\033]777;notify;a;b;c\a\033]52;c;aGk=\a\033]7501;state=idle\033\\") ==
          std::vector<Notice>{{Kind::bell, ""},
                              {Kind::notification, "done"},
                              {Kind::notification, "a: b;c"},
                              {Kind::clipboard, "aGk="},
                              {Kind::status_report, "state=idle"}});
    CHECK(notices_from("\033]9;4;3;\a\033]9;4;0\a\033]52;c;not base64\a\033]7501;?\a").empty());
}

TEST_CASE("a clipboard write past a megabyte is dropped whole") {
    CHECK(notices_from("\033]52;c;" + std::string(1 << 20, 'A') + "\a").at(0).text.size() == 1 << 20);
    CHECK(notices_from("\033]52;c;" + std::string(2 << 20, 'A') + "\a").empty());
}

TEST_CASE("answers and notices that nobody takes stay bounded") {
    Terminal terminal({9, 2});
    for (int round = 0; round < 20000; ++round)
        terminal.feed("\033[5n\033]7501;" + std::to_string(round) + "\a");
    const auto replies = terminal.take_replies();
    CHECK(replies.size() == 64 << 10);
    CHECK(replies.ends_with("\033[0n"));
    const auto notices = terminal.take_notices();
    CHECK(notices.size() == 64);
    CHECK(notices.back().text == "19999");
}

TEST_CASE("unknown and broken sequences are swallowed") {
    CHECK(shown_after({9, 1}, "a\033]66;w=1; \033\\\033]1337;x\a\033Pq#0\a~\033\\\033^p\033\\\033Xs\033\\b") == "ab");
    CHECK(shown_after({9, 1}, "a\033[1<2H\033[1 !\"#H\033[3\030b\033]2;t\033[Cc") == "ab c");
    CHECK(shown_after({9, 1}, "ab\033[\b2Cc\033[" + std::string(500, ';') + "md") == "ab cd");
}
