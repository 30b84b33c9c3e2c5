#include "fuzz/targets/target.hpp"
#include "vt/input_decoder.hpp"
#include "vt/input_encoder.hpp"
#include "vt/key_names.hpp"

// What the user's terminal sends, after two bytes that choose the program's modes. A step mark is a pause.
namespace muntin::fuzz {
namespace {

using Inputs = std::vector<vt::TerminalInput>;

Inputs decoded(std::string_view bytes, std::size_t chunk = SIZE_MAX) {
    vt::InputDecoder decoder;
    Inputs inputs;
    for (auto burst : split(bytes, step_mark)) {
        for (; !burst.empty(); burst.remove_prefix(std::min(chunk, burst.size())))
            decoder.feed(burst.substr(0, chunk), inputs);
        decoder.settle(inputs);
        require(!decoder.ambiguous(), "a pause settles a key");
    }
    return inputs;
}

std::string encoded(const vt::InputEvent& event, const vt::InputModes& modes) {
    std::string bytes;
    encode_input(event, modes, bytes);
    return bytes;
}

void require_passed_on(const vt::InputEvent& event, const vt::InputModes& modes) {
    const auto bytes = encoded(event, modes);
    if (std::holds_alternative<vt::PasteEvent>(event)) {
        require(std::ranges::count(bytes, '\033') == (modes.bracketed_paste ? 2 : 0), "a paste has no escapes");
        require(valid_utf8(bytes) == bytes, "a paste is UTF-8");
    }
    // muntin inside muntin.
    const vt::InputModes full{.bracketed_paste = true,
                              .focus_reports = true,
                              .mouse_tracking = vt::MouseTracking::motion,
                              .mouse_encoding = vt::MouseEncoding::sgr,
                              .kitty_flags = 1};
    const auto once = encoded(event, full);
    std::string twice;
    for (const auto& input : decoded(once))
        twice += encoded(std::get<vt::InputEvent>(input), full);
    require(once == twice, "this comes through a second viewer: " + printable(once));
}

void run(std::string_view input) {
    const auto first = take_byte(input);
    const auto second = take_byte(input);
    const vt::InputModes modes{.application_cursor = (first & 32) != 0,
                               .bracketed_paste = (first & 64) != 0,
                               .newline = (first & 128) != 0,
                               .mouse_tracking = static_cast<vt::MouseTracking>(second % 5),
                               .mouse_encoding = static_cast<vt::MouseEncoding>(second / 5 % 5),
                               .kitty_flags = static_cast<std::uint8_t>(first % 32),
                               .modify_other_keys = static_cast<std::uint8_t>(second / 25 % 3)};
    const auto inputs = decoded(input);
    require(inputs == decoded(input, 1) && inputs == decoded(input, 5), "input means the same however it is split");
    for (const auto& each : inputs) {
        if (const auto* event = std::get_if<vt::InputEvent>(&each))
            require_passed_on(*event, modes);
    }
    if (const auto key = vt::parse_key(input))
        require(vt::parse_key(key_name(*key)) == key, "a key's name is read back");
}

Seeds seeds() {
    return {"@ aé漢\r\t\x7f\x11\033x\033\xf8\033[\xf8",
            "A \033[A\033OP\033[1;5C\033[3~\033[15;2~\033[[A\033[Z\033[7$\033Oa",
            "_$\033[13;2u\033[97:65;6:1;65u\033[27;2;13~\033[57376u\033[57399u",
            "@,\033[<0;10;5M\033[<32;11;5M\033[<0;11;5m\033[M !!\033[35;9;9M\033[I\033[O",
            "@ \033[200~one\r\n\033[201\033[201~x",
            "  \033]11;rgb:1111/2222/3333\033\\\033]4;3;rgb:1/2/3\a\033[?62;4c\033[?997;1n\033P>|x\033\\",
            "  ctrl+shift+F5"};
}

} // namespace

Target input_target() {
    return {"input", run, seeds};
}

} // namespace muntin::fuzz
