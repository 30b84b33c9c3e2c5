#include "serve/subscription.hpp"

#include "base/format.hpp"
#include "serve/standard_streams.hpp"

namespace muntin::serve {
namespace {

// A runtime may be killed at any moment, but one that never answers is not asked for ever.
constexpr int most_failures_in_a_row = 5;

} // namespace

Subscription::Subscription(client::Context& context, const std::optional<std::string>& session,
                           std::optional<std::int64_t> seq)
    : m_runtime(context.runtime()) {
    if (session)
        m_request.target = client::Context::target(*session);
    m_request.after = seq;
    ask(false);
    m_start = seq.value_or(*m_request.after);
}

void Subscription::ask(bool wait) {
    m_request.timeout = wait ? protocol::Timeout() : protocol::Seconds{0};
    auto page = m_runtime.call(m_request);
    m_request.after = page.last;
    if (page.session_id)
        m_request.target = page.session_id->text;
    m_page = std::move(page.events.value.as_array());
}

json::array Subscription::next() {
    for (int failures = 0; m_page.empty();) {
        // After a failure the question has an answer at once, which shows that the next runtime works.
        const auto failure = attempt([&] { ask(failures == 0); });
        failures = failure ? failures + 1 : 0;
        if (failure && (failure->code() != ExitCode::failed || failures == most_failures_in_a_row))
            throw Error(*failure);
    }
    return std::exchange(m_page, {});
}

void print_events(Subscription& subscription, Duration patience) {
    bool finished = false;
    const OutputWatch watch([&] { finished = true; });
    const Task printer([&] {
        for (auto printed = subscription.start(); !finished;) {
            for (const auto& event : subscription.next()) {
                const auto written = write_output(protocol::json_text(event) + '\n', patience);
                if (written == Written::stalled)
                    throw Error(ExitCode::timed_out,
                                formatted("the reader has stopped taking events; go on with --after {}", printed));
                finished |= written == Written::reader_gone;
                printed = event.at("seq").as_int64();
            }
        }
    });
    run_loop_until([&] { return finished; });
}

} // namespace muntin::serve
