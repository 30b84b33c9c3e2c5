#pragma once

#include "base/stream.hpp"
#include "protocol/host_messages.hpp"

namespace muntin::protocol {

// One end of a connection to a host. It says Hello by itself.
template <typename Incoming, typename Outgoing>
class Channel {
public:
    // Any of them may destroy the channel.
    struct Handlers {
        // May take what it likes out of the message.
        std::function<void(Incoming&)> on_message;
        // The other side has gone, or sent nonsense.
        Callback on_end;
        Callback on_drained;
    };

    Channel(Descriptor socket, Handlers handlers);
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    void send(const Outgoing& message);
    // The other side has not yet taken all that was sent.
    bool backed_up() const { return m_stream.unwritten() > 0; }

private:
    struct Inbox;
    std::shared_ptr<Inbox> m_inbox;
    Stream m_stream;
    std::string m_encoded;
};

using HostConnection = Channel<FromHost, ToHost>;
using ClientConnection = Channel<ToHost, FromHost>;

} // namespace muntin::protocol
