#pragma once

#include "base/process.hpp"

namespace muntin {

// A shell that sleeps on a pipe from this process, and runs a script if this process dies while the object exists.
class Standby {
public:
    // `name` is for the list of processes. The script gets the arguments as "$@".
    Standby(std::string name, std::string_view script, const std::vector<std::string>& arguments, int errors = -1);

    // The script then runs when the object goes, too.
    void hand_over() { m_process->detach(); }

private:
    Descriptor m_lifeline;
    // Last, so that it is killed before the pipe closes.
    std::optional<Process> m_process;
};

} // namespace muntin
