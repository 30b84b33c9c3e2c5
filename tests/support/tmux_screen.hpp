#pragma once

#include "support/tmux_server.hpp"
#include "vt/screen_image.hpp"

namespace muntin::test {

// tmux as an emulator to compare with: a pane that shows what it is fed, and throws away tmux's answers.
class TmuxScreen {
public:
    explicit TmuxScreen(Size size);

    // Returns once tmux has taken it all in. It must not end inside a sequence.
    void feed(const std::string& output);
    void resize(Size size);
    // Each row ends with LF and has no trailing blanks.
    std::string text() const;
    // With the rows' styles and the cursor's place. Blanks that end a row may have lost their style.
    vt::ScreenImage image() const;

private:
    void await_title() const;

    Scratch m_scratch;
    TmuxServer m_server;
    std::string m_tty;
    int m_title = 0;
};

} // namespace muntin::test
