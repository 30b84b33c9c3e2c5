#include "serve/standard_streams.hpp"

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/task.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>

namespace muntin::serve {
namespace {

// What has happened of `events`, a hang-up and an error; 0 if nothing has in that time.
int polled(int descriptor, short events, Duration patience = {}) {
    pollfd entry{descriptor, events, 0};
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(patience).count();
    while (::poll(&entry, 1, static_cast<int>(milliseconds)) < 0 && errno == EINTR) {
    }
    return entry.revents;
}

void want_read(Readiness& readiness, int descriptor) {
    readiness.want_read();
    // The loop has just made it otherwise.
    set_blocking(descriptor, true);
}

} // namespace

Written write_output(std::string_view bytes, Duration patience) {
    while (!bytes.empty()) {
        if (polled(STDOUT_FILENO, POLLOUT, patience) == 0)
            return Written::stalled;
        // A pipe that has any room has this much.
        const auto part = bytes.substr(0, PIPE_BUF);
        if (!write_all(STDOUT_FILENO, part)) {
            if (errno == EPIPE)
                return Written::reader_gone;
            throw_errno("cannot write the output");
        }
        bytes.remove_prefix(part.size());
    }
    return Written::all;
}

OutputWatch::OutputWatch(Callback on_gone) {
    struct stat status {};
    if (::fstat(STDOUT_FILENO, &status) != 0 || !S_ISFIFO(status.st_mode))
        return;
    m_readiness.emplace(STDOUT_FILENO, [on_gone = std::move(on_gone)] {
        if (polled(STDOUT_FILENO, POLLOUT) & (POLLERR | POLLHUP))
            on_gone();
    });
    want_read(*m_readiness, STDOUT_FILENO);
}

std::string read_input() {
    Condition readable;
    Readiness readiness(STDIN_FILENO, [&] { readable.notify(); });
    // At least once, so that a flood of requests lets those under way go on.
    do {
        want_read(readiness, STDIN_FILENO);
        readable.wait();
    } while (polled(STDIN_FILENO, POLLIN) == 0);
    std::array<char, 65536> buffer;
    const auto count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    return {buffer.data(), static_cast<std::size_t>(std::max<long>(count, 0))};
}

} // namespace muntin::serve
