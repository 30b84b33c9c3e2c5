#include "serve/http/loopback.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

namespace muntin::serve::http {
namespace {

constexpr std::string_view host_v4 = "127.0.0.1";
constexpr std::string_view host_v6 = "[::1]";

bool is_loopback(std::string_view host) {
    return host == host_v4 || host == host_v6 || host == "localhost";
}

// `port` is the address's own, and is set to the one that was got.
template <typename Address>
Descriptor listening(Address& address, in_port_t& port, std::uint16_t wanted, const std::string& action) {
    auto* general = reinterpret_cast<sockaddr*>(&address);
    auto socket = Descriptor::checked(::socket(general->sa_family, SOCK_STREAM, 0), action);
    const int on = 1;
    ::setsockopt(socket.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    // Connections inherit it, so that an event does not wait for the last one to be acknowledged.
    ::setsockopt(socket.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    port = htons(wanted);
    socklen_t size = sizeof address;
    if (::bind(socket.number(), general, size) != 0 || ::listen(socket.number(), SOMAXCONN) != 0 ||
        ::getsockname(socket.number(), general, &size) != 0)
        throw_errno(action);
    return socket;
}

} // namespace

LoopbackSocket listen_on_loopback(std::string_view address) {
    const auto colon = address.rfind(':');
    const bool has_host = colon != std::string_view::npos && colon > 0;
    const auto host = has_host ? address.substr(0, colon) : host_v4;
    const auto port = parse_number<std::uint16_t>(address.substr(colon + 1));
    if (!port)
        throw Error(ExitCode::bad_usage, quoted_text(address) + " is not an address; write one as 127.0.0.1:8377");
    if (!is_loopback(host))
        throw Error(ExitCode::bad_usage, quoted_text(host) + " is not 127.0.0.1, [::1] or localhost; muntin listens "
                                                             "on loopback only, so use `ssh -L` from elsewhere");

    const auto action = "cannot listen at " + quoted_text(address);
    sockaddr_in v4{};
    v4.sin_family = AF_INET;
    v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    sockaddr_in6 v6{};
    v6.sin6_family = AF_INET6;
    v6.sin6_addr = in6addr_loopback;
    const bool six = host == host_v6;
    auto socket = six ? listening(v6, v6.sin6_port, *port, action) : listening(v4, v4.sin_port, *port, action);
    const int got = ntohs(six ? v6.sin6_port : v4.sin_port);
    return {std::move(socket), formatted("http://{}:{}", six ? host_v6 : host_v4, got)};
}

bool names_loopback(std::string_view host_and_port) {
    const auto colon = host_and_port.rfind(':');
    return is_loopback(host_and_port) || (is_loopback(host_and_port.substr(0, colon)) &&
                                          parse_number<std::uint16_t>(host_and_port.substr(colon + 1)));
}

} // namespace muntin::serve::http
