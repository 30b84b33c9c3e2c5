#pragma once

#include "base/descriptor.hpp"
#include "base/loop.hpp"

#include <string>

namespace muntin {

// A socket, pipe or terminal on the event loop. Writing never blocks: what does not fit waits here.
class Stream {
public:
    // Any of them may destroy the stream. Without on_data, nothing is read.
    struct Handlers {
        std::function<void(std::string_view)> on_data;
        // The other side has gone, and everything that it sent has been delivered.
        Callback on_end;
        // Bytes that had to wait have now all been written.
        Callback on_drained;
    };

    Stream(Descriptor descriptor, Handlers handlers);
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream();

    // Bytes for a side that has gone are dropped.
    void write(std::string_view bytes);
    // Leaves `bytes` empty, and may take their storage rather than copy them.
    void write_out(std::string& bytes);
    std::size_t unwritten() const { return m_unwritten.size() - m_written; }

    // Blocks, without running the loop, until all has been written or the deadline comes.
    void flush(Deadline deadline);

    // Delivers what can be read without waiting. True if nothing more is pending.
    bool read_pending();

    int descriptor() const { return m_descriptor.number(); }

private:
    enum class Read { more, caught_up, empty, finished };

    Read read_once();
    void on_readable();
    void on_writable();
    std::size_t write_some(std::string_view bytes) const;

    Descriptor m_descriptor;
    // Shared with the calls under way, which is how they learn that a handler destroyed the stream.
    struct Shared {
        Handlers handlers;
        bool finished = false;
    };
    std::shared_ptr<Shared> m_shared;
    Readiness m_readiness;
    std::string m_unwritten;
    std::size_t m_written = 0;
};

} // namespace muntin
