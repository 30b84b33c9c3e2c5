#pragma once

#include "base/loop.hpp"
#include "vt/terminal.hpp"

namespace muntin::host {

// Compresses history and gives memory back a little after the work that took it, so that a flood pays for neither.
class Tidier {
public:
    explicit Tidier(vt::Terminal& terminal);

    void note_output() {
        if (m_terminal.history_is_compressible())
            tidy_soon();
    }
    // For work that made a passing copy of history.
    void tidy_soon();

private:
    void tidy();

    vt::Terminal& m_terminal;
    vt::HistoryMark m_end_when_set{};
    Timer m_timer;
};

} // namespace muntin::host
