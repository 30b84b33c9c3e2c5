#include "protocol/wire.hpp"

#include "base/error.hpp"
#include "protocol/saved_screen.hpp"
#include "support/scratch.hpp"
#include "vt/line_text.hpp"
#include "vt/terminal.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace muntin;
using namespace muntin::protocol;

namespace {

vt::ScreenImage sample_screen() {
    vt::Terminal terminal({12, 3});
    terminal.feed(
        "\x1b]2;title\a\x1b[1;4:3;38;2;1;2;3mhi\x1b[m 日本 \x1b]8;;https://example.com\a👩‍💻 link\x1b]8;;\a");
    return terminal.image();
}

} // namespace

TEST_CASE("a screen comes through the wire as it was") {
    FromHost message;
    REQUIRE(decode(wire_bytes(Contents{sample_screen()}), message));
    CHECK(std::get<Contents>(message).screen == sample_screen());
}

TEST_CASE("the bytes of the first version stay as they are") {
    using namespace std::string_literals;
    std::string bytes;
    encode(ToHost(Hello()), bytes);
    encode(View{{200, 50}, true, Scrollback::owned, "tty"}, bytes);
    encode(Input{{vt::KeyEvent{'q', vt::modifier::control}, vt::PasteEvent{"ab"}}}, bytes);
    CHECK(bytes == "\x02\0\0\0\0\x01"
                   "\x0a\0\0\0\x04\xc8\x01\x32\x01\x02\x03tty"
                   "\x09\0\0\0\x05\x02\0q\x04\x02\x02"
                   "ab"s);
}

TEST_CASE("a message is whole only when its last byte has come") {
    const auto bytes = wire_bytes(Contents{sample_screen()});
    for (std::size_t size = 0; size < bytes.size(); ++size)
        CHECK_FALSE(whole_message_size(bytes.substr(0, size)));
    CHECK(whole_message_size(bytes + "next") == bytes.size());
    CHECK_THROWS_AS(whole_message_size("\xff\xff\xff\xff"), Error);
}

TEST_CASE("a kind of message from a later version is skipped") {
    FromHost message;
    CHECK_FALSE(decode(std::string("\x03\0\0\0\x7fxy", 7), message));
}

TEST_CASE("a damaged message is refused, or gives rows that are still fit to paint") {
    const auto original = wire_bytes(Contents{sample_screen()});
    std::mt19937 random(7);
    int refused = 0;
    for (int round = 0; round < 5000; ++round) {
        auto bytes = original;
        bytes[length_bytes + random() % (bytes.size() - length_bytes)] = static_cast<char>(random());
        FromHost accepted;
        const auto failure = attempt([&] { decode(bytes, accepted); });
        refused += failure.has_value();
        if (failure || !std::holds_alternative<Contents>(accepted))
            continue;
        for (const auto& row : std::get<Contents>(accepted).screen.rows) {
            std::size_t covered = 0;
            for (const auto& run : row.runs)
                covered += run.bytes;
            REQUIRE(covered == row.text.size());
            REQUIRE(row.text.find('\x1b') == std::string::npos);
        }
    }
    CHECK(refused > 1000);
}

TEST_CASE("no row, link, title or notice gets through with a control or a broken character") {
    const auto refused = [](const FromHost& message) {
        FromHost received;
        return attempt([&] { decode(wire_bytes(message), received); }).has_value();
    };
    const auto frame_of = [](const vt::Line& line) { return Frame{.size = {9, 1}, .rows = {{0, line}}}; };
    for (const std::string text : {"é!", "\033[m", "\u009bm", "a\xe6\xbc"}) {
        const bool bad = text != "é!";
        CHECK(refused(frame_of({text, {{.bytes = 3, .count = 1}}})) == bad);
        CHECK(refused(frame_of({.links = {text}})) == bad);
        CHECK(refused(Frame{.size = {9, 1}, .title = text}) == bad);
        CHECK(refused(vt::Notice{vt::Notice::Kind::notification, text}) == bad);
    }
    CHECK(refused(frame_of({"é", {{.bytes = 1, .count = 1}, {.bytes = 1, .count = 1}}})));
    CHECK(refused(frame_of({"a", {{.bytes = 1, .count = 1, .width = 2}}})));
    CHECK(refused(frame_of({"字a", {{.bytes = 4, .count = 2, .width = 2}}})));
    // Each of these is written to the terminal as a digit, or picks a sequence from a table.
    CHECK(refused(Frame{.size = {9, 1}, .cursor = {.shape = vt::CursorShape{7}}}));
    CHECK(refused(Frame{.size = {9, 1}, .mouse_tracking = vt::MouseTracking{5}}));
    CHECK(refused(frame_of({"a", {{.style = {.underline = vt::Underline{6}}, .bytes = 1, .count = 1}}})));
}

TEST_CASE("a saved screen that was cut short is not loaded") {
    const test::Scratch scratch;
    const auto file = scratch.path() / "saved";
    SavedScreen{{{3}, true}, {sample_screen(), sample_screen().rows}}.save(file);
    const auto saved = SavedScreen::load(file, SavedScreen::Part::history);
    REQUIRE(saved);
    CHECK(saved->ended.status.code == 3);
    CHECK(saved->contents.history == sample_screen().rows);

    std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
    CHECK(SavedScreen::load(file, SavedScreen::Part::screen));
    CHECK_FALSE(SavedScreen::load(file, SavedScreen::Part::history));
}

TEST_CASE("the oldest saved screens lose their history first") {
    std::vector<vt::Line> history(100);
    for (auto& line : history)
        append_text(line, std::string(1000, 'a'));

    const test::Scratch scratch;
    const auto home = Home::from(scratch.environment());
    home.prepare();
    auto time = std::filesystem::file_time_type::clock::now();
    for (const auto* id : {"new", "middle", "old"}) {
        SavedScreen{{{3}}, {sample_screen(), history}}.save(home.saved_screen({id}));
        last_write_time(home.saved_screen({id}), time -= std::chrono::hours(1));
    }
    trim_saved_screens(home, 250'000);
    const auto load = [&](const char* id) {
        return SavedScreen::load(home.saved_screen({id}), SavedScreen::Part::history).value();
    };
    CHECK(load("middle").contents.history == history);
    CHECK(load("old").contents.history.empty());
    CHECK(load("old").contents.screen == sample_screen());
    CHECK(load("old").ended.status.code == 3);
}
