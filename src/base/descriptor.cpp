#include "base/descriptor.hpp"

#include "base/error.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace muntin {

Descriptor::~Descriptor() {
    if (m_number >= 0)
        ::close(m_number);
}

Descriptor Descriptor::checked(int result, std::string_view action) {
    if (result < 0)
        throw_errno(action);
    return Descriptor(result);
}

Descriptor Descriptor::copy_of(int number) {
    return checked(::fcntl(number, F_DUPFD_CLOEXEC, 3), "cannot copy a descriptor");
}

Pipe make_pipe() {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0)
        throw_errno("cannot make a pipe");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void set_blocking(int descriptor, bool blocking) {
    const int flags = ::fcntl(descriptor, F_GETFL);
    ::fcntl(descriptor, F_SETFL, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK);
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0)
            bytes.remove_prefix(written);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

} // namespace muntin
