#include "fuzz/targets/target.hpp"
#include "protocol/mirror.hpp"
#include "protocol/saved_screen.hpp"
#include "protocol/tunnel.hpp"
#include "protocol/wire.hpp"
#include "vt/input_encoder.hpp"
#include "vt/line_text.hpp"
#include "vt/terminal.hpp"

// Host messages, read as each side would, and as a saved screen; and the packets of a link to a remote.
namespace muntin::fuzz {
namespace {

using namespace protocol;

void show(const vt::ScreenImage& screen) {
    require(free_of_controls(screen.title), "a title is only text");
    auto text = to_text(screen.rows, vt::Markup::plain, vt::Wrapping::join);
    std::erase(text, '\n');
    require(free_of_controls(text), "rows are only text");
    to_text(screen.rows, vt::Markup::ansi, vt::Wrapping::keep_rows);
    require_contained(screen);
}

void use(FromHost& message) {
    if (auto* frame = std::get_if<Frame>(&message)) {
        vt::ScreenImage screen;
        apply_frame(*frame, screen);
        show(screen);
    } else if (const auto* contents = std::get_if<Contents>(&message)) {
        show(contents->screen);
    } else if (const auto* notice = std::get_if<vt::Notice>(&message)) {
        require(free_of_controls(notice->text), "a notice is only text");
    }
}

void use(ToHost& message) {
    if (const auto* input = std::get_if<Input>(&message)) {
        std::string bytes;
        for (const auto& event : input->events) {
            encode_input(event, {.mouse_tracking = vt::MouseTracking::motion}, bytes);
            encode_input(event, {.kitty_flags = 31}, bytes);
        }
    } else if (const auto* palette = std::get_if<UsePalette>(&message)) {
        vt::Terminal({1, 1}).set_palette(palette->entries);
    }
}

template <typename Message>
void receive(std::string_view bytes) {
    // One for all, as a channel has, so that leftovers of an earlier message would show.
    Message message;
    for (std::optional<std::size_t> size; accepts([&] { size = whole_message_size(bytes); }) && size;) {
        const auto whole = bytes.substr(0, *size);
        bytes.remove_prefix(*size);
        bool known = false;
        if (!accepts([&] { known = decode(whole, message); }) || !known)
            continue;
        Message fresh;
        Message again;
        require(decode(whole, fresh) && wire_bytes(fresh) == wire_bytes(message), "no message colours the next");
        require(decode(wire_bytes(fresh), again) && wire_bytes(again) == wire_bytes(fresh), "a message can be sent on");
        use(message);
    }
}

// What each substream was sent, and whether the link failed.
std::pair<std::vector<std::string>, bool> tunnelled(std::string_view bytes, std::size_t chunk) {
    std::vector<std::shared_ptr<Substream>> substreams;
    Tunnel tunnel({[](std::string_view) {},
                   [](const std::string& cause) { require(free_of_controls(cause), "a cause is safe to print"); },
                   [&](std::shared_ptr<Substream> substream) { substreams.push_back(std::move(substream)); }},
                  1);
    for (; !bytes.empty(); bytes.remove_prefix(std::min(chunk, bytes.size())))
        tunnel.receive(bytes.substr(0, chunk));
    std::pair result(std::vector<std::string>(), tunnel.ended());
    tunnel.end();
    for (const auto& substream : substreams)
        result.first.push_back(substream->read().value_or(""));
    return result;
}

void run(std::string_view input) {
    require(tunnelled(input, SIZE_MAX) == tunnelled(input, 4), "packets mean the same however they are split");
    // Lets the loop drop the tunnels' timers.
    Condition idle;
    post([&idle] { idle.notify(); });
    idle.wait();
    receive<FromHost>(input);
    receive<ToHost>(input);
    if (!input.starts_with(wire_bytes(FromHost(Hello()))))
        return;
    if (const auto saved = SavedScreen::load(scratch().write("saved", input), SavedScreen::Part::history))
        show(saved->contents.screen);
}

Seeds seeds() {
    vt::Terminal terminal({12, 2});
    terminal.feed(
        "gone\r\n\033]2;title\a\033[1;4:3;38;2;1;2;3mhi\033[m 日本 \033]8;;https://a\a👩‍💻 link\033]8;;\a");
    const auto screen = terminal.image();
    const auto file = scratch().path() / "seed";
    SavedScreen{{{3}, true}, {screen, terminal.history()}}.save(file);
    const std::vector<vt::InputEvent> events{vt::KeyEvent{'q', 4}, vt::MouseEvent{}, vt::PasteEvent{"ab"},
                                             vt::FocusEvent{true}};
    std::string packets;
    Tunnel({[&](std::string_view bytes) { packets += bytes; }}, 1).open()->write("hello\n");
    // A remote may lie about how wide its text is.
    const vt::Line too_wide{"a whole forged row of text", {{.bytes = 26, .count = 1}}};
    return {read_file(file),
            packets,
            wire_bytes(FromHost(Frame{.size = {3, 1}, .rows = {{0, too_wide}}})),
            wire_bytes(FromHost(Frame{
                .size = screen.size, .title = "t", .departed = terminal.history(), .rows = {{1, screen.rows[1]}}})),
            wire_bytes(FromHost(Status{7, screen.size, {"/dev/pts/1"}})) +
                wire_bytes(FromHost(vt::Notice{vt::Notice::Kind::notification, "hi"})),
            wire_bytes(ToHost(Prepare{{"sh"}, {"A=b"}, "/", screen.size})) + wire_bytes(ToHost(View{screen.size})),
            wire_bytes(ToHost(Input{events})) + wire_bytes(ToHost(UsePalette{{{}}})),
            wire_bytes(ToHost(Type{events, Guard{3, {{0, screen.rows[0]}}}}))};
}

} // namespace

Target frames_target() {
    return {"frames", run, seeds};
}

} // namespace muntin::fuzz
