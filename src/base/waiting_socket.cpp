#include "base/waiting_socket.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>

namespace muntin {

WaitingSocket::WaitingSocket(Descriptor socket)
    : m_socket(std::move(socket)),
      m_readiness(
          m_socket.number(), [this] { m_readable.notify(); }, [this] { m_writable.notify(); }) {
    set_blocking(m_socket.number(), false);
}

std::optional<std::string> WaitingSocket::read() {
    for (std::array<char, 16384> buffer;;) {
        // Waiting first gives the loop its turn, however fast the other side writes.
        m_readiness.want_read();
        m_readable.wait();
        const auto count = ::read(m_socket.number(), buffer.data(), buffer.size());
        if (count > 0)
            return std::string(buffer.data(), count);
        if (count == 0 || (errno != EAGAIN && errno != EINTR))
            return std::nullopt;
    }
}

void WaitingSocket::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const auto count = ::write(m_socket.number(), bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if (errno == EAGAIN || errno == EINTR) {
            m_readiness.want_write();
            m_writable.wait();
        } else {
            return;
        }
    }
}

} // namespace muntin
