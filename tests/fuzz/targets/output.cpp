#include "fuzz/targets/target.hpp"
#include "protocol/wire.hpp"
#include "support/cast.hpp"
#include "vt/line_text.hpp"
#include "vt/terminal.hpp"

// A program's output. Each step is a width, a height and the bytes to feed.
namespace muntin::fuzz {
namespace {

void require_whole(const vt::Line& line, int columns) {
    require(columns_of(line) <= columns, "a row fits the screen");
    require(free_of_controls(line.text) && std::ranges::all_of(line.links, free_of_controls), "a row is only text");
}

void require_sendable(const protocol::Contents& contents) {
    std::string bytes;
    encode(contents, bytes);
    protocol::FromHost message;
    decode(bytes, message);
    const auto& received = std::get<protocol::Contents>(message);
    require(received.screen == contents.screen && received.history == contents.history, "a viewer gets the screen");
}

void run(std::string_view input) {
    const vt::TerminalOptions options{.history_lines = 20, .report_checksums = true};
    vt::Terminal terminal({20, 6}, options);
    // A byte at a time takes none of the fast paths.
    vt::Terminal plain(terminal.size(), options);
    std::vector<vt::Line> seen;
    for (auto step : split(input, step_mark)) {
        const Size size{static_cast<int>(1 + take_byte(step) % 48), static_cast<int>(1 + take_byte(step) % 8)};
        terminal.resize(size);
        plain.resize(size);
        terminal.feed(step);
        for (const char& byte : step)
            plain.feed({&byte, 1});

        const protocol::Contents contents{terminal.image(), terminal.history()};
        const auto& screen = contents.screen;
        const auto notices = terminal.take_notices();
        require(screen == plain.image() && contents.history == plain.history() &&
                    terminal.take_replies() == plain.take_replies() && notices == plain.take_notices(),
                "output has one effect however it is split");
        require(Rect{{}, size}.contains(screen.cursor.position), "the cursor is on the screen");
        require(free_of_controls(screen.title), "a title is only text");
        for (const auto& notice : notices)
            require(free_of_controls(notice.text), "a notice is only text");

        const auto damage = terminal.take_damage();
        seen.resize(size.rows);
        for (int row = 0; row < size.rows; ++row) {
            if (damage[row])
                terminal.read_row(row, seen[row]);
            require_whole(screen.rows[row], size.columns);
        }
        require(seen == screen.rows, "damage covers every change");
        for (const auto& row : contents.history)
            require_whole(row, std::max(size.columns, 2));
        require_sendable(contents);
    }
    require_contained(terminal.image());
}

Seeds seeds() {
    const std::string size = "\x13\x05";
    const std::string narrow = step_mark + std::string("\x04\x02");
    Seeds all{
        size + "漢字👩‍💻➡\ufe0f🇫🇷e\u0301\u1112\u1161\u0600👍🏽\033[3b\033[2G\033[2@\033[P\033[3X" +
            narrow + "字\t\b",
        size + "\033[?69h\033[3;9s\033[2;4r\033[?6h\033#8\033[2L\033[M\033[S\033[2T\033[2 @\033[ "
               "A\033['}\033['~\0336\0339",
        size + "\033[65;1;1;3;3$x\033[1;1;2;2;1;3;3$v\033[1;1;2;2$z\033[1\"q\033[1;1;4;4${\033[1;1;2;2;7$r\033[1;1;1;1;"
               "2;2*y",
        size + "\033]8;id=1;https://a\alink\033]8;;\033\\\033]52;c;aGk=\a\033]52;c;?\a\033]9;hi\a\033]777;notify;a;b\a",
        size + "\033]4;1;?;2;rgb:1/2/3\a\033]10;#fff\a\033]104\a\033]7501;state=idle\a\033P$qm\033\\\033P+q544e\033\\",
        size + "\033[22t\033]2;t\a\033[23t\033[18t\033[6n\033[?7$p\033[>1u\033[?u\033[<u\033[>4;2m\033[5 q\033[!p\033c",
        size + "\033(0lqk\033(B\016\017\033H\033[3g\033[Z\033[4h\033[?45h\b\b\0337\033[?1049h" + narrow +
            "\033[?1049l\0338",
        size + "\033[4:3;38:2::1:2:3;58;5;9mlong enough to wrap twice over the row\n\n\n\n\n\n\033M" + narrow +
            "\033[3J"};
    for (const auto& path : test::recorded_casts()) {
        std::string output;
        for (const auto& event : test::read_cast(path).events) {
            if (const auto* bytes = std::get_if<std::string>(&event))
                output += *bytes;
        }
        for (const std::size_t start : {std::size_t{0}, output.size() / 2})
            all.push_back(size + output.substr(start, 300).append(narrow).append(output.substr(start + 300, 200)));
    }
    return all;
}

} // namespace

Target output_target() {
    return {"output", run, seeds};
}

} // namespace muntin::fuzz
