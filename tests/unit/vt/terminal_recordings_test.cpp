#include "terminal_probe.hpp"

#include "support/cast.hpp"
#include "support/tmux_screen.hpp"

using namespace muntin;
using namespace muntin::test;

namespace {

// Versions of tmux differ on whether U+FE0F widens a symbol, so neither side is given it.
void remove_emoji_selectors(std::string& output) {
    constexpr std::string_view selector = "\uFE0F";
    for (std::size_t place = 0; (place = output.find(selector, place)) != std::string::npos;)
        output.erase(place, selector.size());
}

// Most recordings end on an empty screen, so they are compared along the way too.
void compare_with_tmux(const Cast& cast) {
    vt::Terminal terminal(cast.size);
    TmuxScreen tmux(cast.size);
    std::string output;
    const auto compare = [&] {
        remove_emoji_selectors(output);
        terminal.feed(output);
        tmux.feed(std::exchange(output, {}));
        CHECK(to_text(terminal.image().rows, vt::Markup::plain, vt::Wrapping::keep_rows) == tmux.text());
    };
    std::size_t waiting = 0;
    for (const auto& event : cast.events) {
        if (const auto* size = std::get_if<Size>(&event)) {
            compare();
            terminal.resize(*size);
            tmux.resize(*size);
            waiting = 0;
            continue;
        }
        const auto& bytes = std::get<std::string>(event);
        // Only between sequences, where the title can go.
        if (++waiting > cast.events.size() / 12 && bytes.starts_with("\033[")) {
            compare();
            waiting = 0;
        }
        output += bytes;
    }
    compare();
}

} // namespace

TEST_CASE("recordings of real agents show the same text as in tmux") {
    const auto paths = recorded_casts();
    REQUIRE_FALSE(paths.empty());
    for (const auto& path : paths) {
        CAPTURE(path);
        compare_with_tmux(read_cast(path));
    }
}
