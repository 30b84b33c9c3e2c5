#pragma once

#include "client/context.hpp"
#include "protocol/operations/history.hpp"

namespace muntin::serve {

// One reader's place among the events. It outlasts the runtime, and holds nothing while the reader is busy.
class Subscription {
public:
    // Starts after that number, or else from now. Throws if there is no such session, unless `seq` is given and
    // one of that name has left events.
    Subscription(client::Context& context, const std::optional<std::string>& session, std::optional<std::int64_t> seq);

    // Waits for at least one.
    json::array next();
    // The number after which it started.
    std::int64_t start() const { return m_start; }

private:
    void ask(bool wait);

    protocol::RuntimeClient& m_runtime;
    op::NextEvents m_request;
    std::int64_t m_start = 0;
    json::array m_page;
};

// Prints an event a line until the reader goes. Throws if it takes nothing for as long as `patience`.
void print_events(Subscription& subscription, Duration patience);

} // namespace muntin::serve
