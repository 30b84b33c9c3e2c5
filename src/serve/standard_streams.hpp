#pragma once

#include "base/loop.hpp"

#include <optional>
#include <string>

// Standard input and output are shared with other programs, so unlike a Stream these leave them blocking.
namespace muntin::serve {

enum class Written { all, stalled, reader_gone };

// Blocks, without running the loop, for as long as the reader takes something within each `patience`.
Written write_output(std::string_view bytes, Duration patience);

// Tells when the reader of a pipe has gone, so that `muntin serve | head -1` ends without waiting for another event.
class OutputWatch {
public:
    explicit OutputWatch(Callback on_gone);

private:
    std::optional<Readiness> m_readiness;
};

// Waits, as Condition::wait does, for the next bytes. There are none at the end.
std::string read_input();

} // namespace muntin::serve
