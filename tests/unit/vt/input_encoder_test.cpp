#include "base/text.hpp"
#include "vt/input_decoder.hpp"
#include "vt/input_encoder.hpp"
#include "vt/key_names.hpp"

#include <doctest/doctest.h>

using namespace muntin;
using namespace muntin::vt;

namespace {

std::string encoded(const InputEvent& event, const InputModes& modes) {
    std::string bytes;
    encode_input(event, modes, bytes);
    return bytes;
}

std::string pressed(std::string_view names, const InputModes& modes = {}) {
    std::string bytes;
    for (const auto name : split(names, ' '))
        bytes += encoded(parse_key(name).value(), modes);
    return bytes;
}

std::string relayed(std::string_view typed, const InputModes& modes = {}) {
    InputDecoder decoder;
    std::vector<TerminalInput> inputs;
    decoder.feed(typed, inputs);
    decoder.settle(inputs);
    std::string bytes;
    for (const auto& input : inputs)
        bytes += encoded(std::get<InputEvent>(input), modes);
    return bytes;
}

} // namespace

TEST_CASE("every legacy byte reaches a legacy program unchanged, with or without Alt") {
    for (int byte = 0; byte < 128; ++byte) {
        const std::string typed(1, static_cast<char>(byte));
        CHECK(relayed(typed) == typed);
        CHECK(relayed("\033" + typed) == "\033" + typed);
    }
    CHECK(relayed("é\033É\033ß👍\033\033[A") == "é\033É\033ß👍\033\033[A");
}

TEST_CASE("a legacy program gets keys as xterm sends them") {
    CHECK(pressed("Up Home C-Left F1 S-F3 F5 M-Delete BTab") ==
          "\033[A\033[H\033[1;5D\033OP\033[1;2R\033[15~\033[3;3~\033[Z");
    CHECK(pressed("Up End S-Up", {.application_cursor = true}) == "\033OA\033OF\033[1;2A");
    CHECK(pressed("S-Enter C-Tab C-BSpace C-S-a C-1 C-/ C-S-- M-S-1 C-[") == "\r\t\b\001"
                                                                             "1\x1f\x1f\033!\033");
    CHECK(pressed("Enter", {.newline = true}) == "\r\n");
}

TEST_CASE("modifyOtherKeys spells out some presses at level 1 and all at level 2") {
    CHECK(pressed("C-a M-a S-Enter C-1 A", {.modify_other_keys = 1}) == "\001\033a\033[27;2;13~\033[27;5;49~A");
    CHECK(pressed("C-a M-A A Escape BTab", {.modify_other_keys = 2}) == "\033[27;5;97~\033[27;4;65~A\033\033[Z");
}

TEST_CASE("a kitty program gets what its flags ask for") {
    CHECK(relayed("\033[13;2u\033[27;2;13~", {.kitty_flags = 1}) == "\033[13;2u\033[13;2u");
    CHECK(pressed("a A Enter Escape C-c BTab", {.kitty_flags = 3}) == "aA\r\033[27u\033[99;5u\033[9;2u");
    CHECK(pressed("Up F1 F3 F13", {.application_cursor = true, .kitty_flags = 1}) == "\033[A\033[P\033[13~\033[57376u");
    CHECK(pressed("C-S-a C-a", {.kitty_flags = 5}) == "\033[97:65;6u\033[97;5u");
    // As a number, this character would be the keypad's Enter.
    CHECK(relayed("\033\ue046", {.kitty_flags = 1}) == "\033\ue046");
    CHECK(pressed("a A Enter", {.kitty_flags = 8}) == "\033[97u\033[97;2u\033[13u");
    CHECK(pressed("a A C-a", {.kitty_flags = 31}) == "\033[97;;97u\033[97:65;2;65u\033[97;5u");
}

TEST_CASE("a program gets only the mouse events that it tracks") {
    const std::string press = "\033[<0;2;3M";
    const std::string wheel = "\033[<64;2;3M";
    const std::string release = "\033[<0;2;3m";
    const std::string drag = "\033[<32;2;3M";
    const std::string motion = "\033[<35;2;3M";
    const auto with = [&](MouseTracking tracking) {
        return relayed(press + wheel + release + drag + motion,
                       {.mouse_tracking = tracking, .mouse_encoding = MouseEncoding::sgr});
    };
    CHECK(with(MouseTracking::off).empty());
    CHECK(with(MouseTracking::presses) == press);
    CHECK(with(MouseTracking::clicks) == press + wheel + release);
    CHECK(with(MouseTracking::drags) == press + wheel + release + drag);
    CHECK(with(MouseTracking::motion) == press + wheel + release + drag + motion);
    CHECK(relayed(press + wheel, {.application_cursor = true, .wheel_sends_arrows = true}) == "\033OA\033OA\033OA");
}

TEST_CASE("mouse reports come in the encoding asked for") {
    const auto in = [](MouseEncoding encoding) {
        return relayed("\033[<18;300;2M\033[<2;300;2m",
                       {.mouse_tracking = MouseTracking::clicks, .mouse_encoding = encoding});
    };
    CHECK(in(MouseEncoding::bytes) == "\033[M#\xff\"");
    CHECK(in(MouseEncoding::utf8) == "\033[M2\u014c\"\033[M#\u014c\"");
    CHECK(in(MouseEncoding::urxvt) == "\033[50;300;2M\033[35;300;2M");
    CHECK(in(MouseEncoding::sgr_pixels) == "\033[<18;2396;24M\033[<2;2396;24m");
}

TEST_CASE("a paste stays text") {
    const PasteEvent paste{"a\r\n\nb\t\033[201~\x03\x7f\u009b\xc2\033\x9b"};
    CHECK(encoded(paste, {.bracketed_paste = true}) == "\033[200~a\r\n\nb\t[201~\ufffd\ufffd\033[201~");
    CHECK(encoded(paste, {}) == "a\r\rb\t[201~\ufffd\ufffd");
}

TEST_CASE("focus is reported only on request") {
    CHECK(relayed("\033[I\033[O").empty());
    CHECK(relayed("\033[I\033[O", {.focus_reports = true}) == "\033[I\033[O");
}
