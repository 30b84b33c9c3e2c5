#include "protocol/channel.hpp"

#include "base/error.hpp"
#include "protocol/wire.hpp"

namespace muntin::protocol {
namespace {

// Buffers are kept between messages, which spares a keystroke any allocation, unless one message made them large.
constexpr std::size_t largest_kept_buffer = 64 << 10;

} // namespace

template <typename Incoming, typename Outgoing>
struct Channel<Incoming, Outgoing>::Inbox {
    void receive(std::string_view bytes) {
        if (closed)
            return;
        partial += bytes;
        std::string_view rest = partial;
        while (!closed) {
            std::optional<std::size_t> size;
            bool known = false;
            const auto failure = attempt([&] {
                size = whole_message_size(rest);
                known = size && decode(rest.substr(0, *size), message);
            });
            if (failure)
                return end();
            if (!size)
                break;
            rest.remove_prefix(*size);
            if (known)
                handlers.on_message(message);
        }
        partial.erase(0, partial.size() - rest.size());
        if (partial.empty() && partial.capacity() > largest_kept_buffer) {
            partial.shrink_to_fit();
            message = Hello();
        }
        if (!closed && attempt([&] { partial.reserve(announced_size(partial)); }))
            end();
    }

    void end() {
        if (!std::exchange(closed, true) && handlers.on_end)
            handlers.on_end();
    }

    Handlers handlers;
    std::string partial;
    Incoming message;
    bool closed = false;
};

template <typename Incoming, typename Outgoing>
Channel<Incoming, Outgoing>::Channel(Descriptor socket, Handlers handlers)
    : m_inbox(std::make_shared<Inbox>(Inbox{std::move(handlers)})),
      m_stream(std::move(socket), {[inbox = m_inbox](std::string_view bytes) { inbox->receive(bytes); },
                                   [inbox = m_inbox] { inbox->end(); }, m_inbox->handlers.on_drained}) {
    send(Hello());
}

template <typename Incoming, typename Outgoing>
Channel<Incoming, Outgoing>::~Channel() {
    m_inbox->closed = true;
}

template <typename Incoming, typename Outgoing>
void Channel<Incoming, Outgoing>::send(const Outgoing& message) {
    encode(message, m_encoded);
    m_stream.write_out(m_encoded);
    if (m_encoded.capacity() > largest_kept_buffer)
        m_encoded.shrink_to_fit();
}

template class Channel<FromHost, ToHost>;
template class Channel<ToHost, FromHost>;

} // namespace muntin::protocol
