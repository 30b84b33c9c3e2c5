#include "host/feed.hpp"

#include "protocol/mirror.hpp"
#include "support/eventually.hpp"

#include <doctest/doctest.h>

#include <sys/socket.h>

using namespace muntin;
using namespace muntin::protocol;

namespace {

// A program that judges a screen, and the feed that serves it.
class Observer {
public:
    Observer() {
        std::array<int, 2> ends{};
        REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
        m_host_end.emplace(Descriptor(ends[0]), ClientConnection::Handlers{[](ToHost&) {}});
        m_own_end.emplace(Descriptor(ends[1]), HostConnection::Handlers{[this](FromHost& message) { take(message); }});
        m_feed.emplace(m_terminal, m_keystrokes, *m_host_end, host::Feed::Pace::lazy, Scrollback::unused);
        print("");
        REQUIRE(test::eventually([this] { return frames == 1; }));
    }

    void print(const std::string& output) {
        m_terminal.feed(output);
        m_feed->note(m_terminal.take_damage());
        m_feed->pump();
    }
    bool up_to_date() const { return m_screen.rows == m_terminal.image().rows; }

    int frames = 0;

private:
    void take(FromHost& message) {
        if (auto* frame = std::get_if<Frame>(&message)) {
            apply_frame(*frame, m_screen);
            ++frames;
        }
    }

    vt::Terminal m_terminal{{20, 5}};
    vt::ScreenImage m_screen;
    std::uint64_t m_keystrokes = 0;
    std::optional<ClientConnection> m_host_end;
    std::optional<HostConnection> m_own_end;
    std::optional<host::Feed> m_feed;
};

} // namespace

TEST_CASE("an observer hears of a spinner while it turns, and gets its last stroke when it stops") {
    Observer observer;
    int strokes = 0;
    const auto turn = [&] { observer.print("\r" + std::to_string(++strokes)); };
    CHECK(test::eventually([&] {
        turn();
        return observer.frames == 3;
    }));
    turn();
    CHECK(test::eventually([&] { return observer.up_to_date(); }));
}
