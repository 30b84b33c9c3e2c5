#pragma once

#include "host/program.hpp"

namespace muntin::host {

// A program that suspends itself on Ctrl-Z waits for a shell's `fg`. One that we started has no shell, so we continue
// it.
class Waker {
public:
    explicit Waker(const Program& program);

    void note_typed(const vt::InputEvent& event);

private:
    void look();

    const Program& m_program;
    Duration m_pause{};
    Timer m_timer;
};

} // namespace muntin::host
