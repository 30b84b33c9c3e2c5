#include "e2e/harness/viewing.hpp"
#include "support/cast.hpp"
#include "support/tmux_screen.hpp"

#include <list>

using namespace muntin;
using namespace muntin::test;

namespace {

bool inside_a_frame(const std::string& output) {
    const auto opened = output.rfind("\x1b[?2026h");
    return opened != std::string::npos && output.find("\x1b[?2026l", opened) == std::string::npos;
}

// One recording, played into tmux and into a session in each kind of viewer.
class Replay {
public:
    explicit Replay(Size size) : m_tmux(size) {
        for (const auto way : all_ways) {
            const auto name = std::to_string(static_cast<int>(way));
            m_world.start_recorder(name);
            m_viewings.emplace_back(m_world, name, way, size).press("x");
        }
        compare_after("\x1b[H\x1b[J");
    }

    void compare_after(std::string output) {
        // tmux 3.3 does not widen a symbol for U+FE0F, as the agents expect and we do. It also loses what follows a
        // joiner if one of its reads happens to end there.
        for (const std::string_view mark : {"\uFE0F", "\u200D"})
            for (std::size_t at = 0; (at = output.find(mark, at)) != std::string::npos;)
                output.erase(at, mark.size());
        m_tmux.feed(output);
        const auto expected = m_tmux.text();
        auto viewing = m_viewings.begin();
        for (const auto way : all_ways) {
            CAPTURE(way);
            m_world.print_in(std::to_string(static_cast<int>(way)), output);
            // Not read again, since a spinner can look as it will end up and then go on turning.
            std::string shown;
            eventually([&] {
                shown = viewing->text();
                return shown == expected;
            });
            REQUIRE(shown == expected);
            ++viewing;
        }
    }

    void resize(Size size) {
        m_tmux.resize(size);
        for (auto& viewing : m_viewings)
            viewing.resize(size);
    }

private:
    World m_world;
    TmuxScreen m_tmux;
    std::list<Viewing> m_viewings;
};

} // namespace

TEST_CASE("each recording of a real agent looks the same through every viewer as in tmux") {
    constexpr std::size_t looks = 6;
    REQUIRE_FALSE(recorded_casts().empty());
    for (const auto& path : recorded_casts()) {
        CAPTURE(path.native());
        const auto cast = read_cast(path);
        Replay replay(cast.size);
        std::string output;
        std::size_t waiting = 0;
        for (const auto& event : cast.events) {
            const auto* bytes = std::get_if<std::string>(&event);
            if (!bytes ||
                (++waiting > cast.events.size() / looks && bytes->starts_with("\x1b[") && !inside_a_frame(output))) {
                replay.compare_after(std::exchange(output, {}));
                waiting = 0;
            }
            if (bytes)
                output += *bytes;
            else
                replay.resize(std::get<Size>(event));
        }
        replay.compare_after(output);
    }
}
