#pragma once

#include "e2e/harness/user_terminal.hpp"
#include "support/tmux_server.hpp"

#include <array>

namespace muntin::test {

enum class Way { built_in_pane, handoff, tmux_pane };

inline constexpr std::array all_ways{Way::built_in_pane, Way::handoff, Way::tmux_pane};

doctest::String toString(Way way);

// A person who has one session in front of them, at exactly this size and with the keyboard in it.
class Viewing {
public:
    Viewing(const World& world, std::string session, Way way, Size size);

    void press(std::string_view bytes);
    // Returns once the session has the size.
    void resize(Size size);
    // The session's part of the screen. Each row ends with LF and has no trailing blanks.
    std::string text() const;
    bool shows(std::string_view wanted) const;

private:
    Size terminal_size(Size size) const;
    void await_size(Size size) const;

    const World& m_world;
    std::string m_session;
    Way m_way;
    std::optional<UserTerminal> m_terminal;
    std::optional<TmuxServer> m_tmux;
};

} // namespace muntin::test
