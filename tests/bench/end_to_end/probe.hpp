#pragma once

#include "base/stream.hpp"
#include "base/task.hpp"

namespace muntin::bench {

// The driver's end of one bench_program, whose source lists the requests. The program ends when this is destroyed.
class Probe {
public:
    explicit Probe(Descriptor connection);

    std::string next_line();
    std::string ask(const std::string& request);

private:
    std::string m_received;
    bool m_ended = false;
    Condition m_progress;
    Stream m_stream;
};

} // namespace muntin::bench
