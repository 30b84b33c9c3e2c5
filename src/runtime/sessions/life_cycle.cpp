#include "runtime/sessions/life_cycle.hpp"

#include <cassert>

namespace muntin::runtime {

LifeCycle::LifeCycle(const Facts& facts) : m_phase(Running{facts.stop_asked, facts.failure}) {
    using enum Ended::Cause;
    const auto cause = facts.stopped ? stopped : facts.interrupted && !facts.failure ? interrupted : own;
    if (facts.ended)
        m_phase = Ended{cause, facts.ticket, facts.exit_code, facts.failure, facts.archived};
    else if (facts.ticket)
        m_phase = Queued{*facts.ticket, facts.stop_asked};
}

LifeCycle::Facts LifeCycle::facts() const {
    if (const auto* queued = std::get_if<Queued>(&m_phase))
        return {.ticket = queued->ticket, .stop_asked = queued->stop_asked};
    if (const auto* running = std::get_if<Running>(&m_phase))
        return {.stop_asked = running->stop_asked, .failure = running->failure};
    const auto& [cause, ticket, exit_code, failure, archived] = std::get<Ended>(m_phase);
    return {.ticket = ticket,
            .ended = true,
            .exit_code = exit_code,
            .stopped = cause == Ended::Cause::stopped,
            .interrupted = cause == Ended::Cause::interrupted,
            .failure = failure,
            .archived = archived};
}

void LifeCycle::admit() {
    assert(queued() && !stopping());
    m_phase = Running();
}

void LifeCycle::ask_to_stop() {
    auto now = facts();
    now.stop_asked = true;
    now.interrupted = false;
    m_phase = LifeCycle(now).m_phase;
}

void LifeCycle::fail(std::string reason) {
    assert(!ended());
    m_phase = Running{stopping(), std::move(reason)};
}

void LifeCycle::end(std::optional<int> exit_code, bool from_outside) {
    assert(!ended());
    auto now = facts();
    now.ended = true;
    now.exit_code = exit_code;
    now.stopped = now.stop_asked;
    now.interrupted = from_outside;
    m_phase = LifeCycle(now).m_phase;
}

void LifeCycle::archive() {
    assert(ended());
    std::get<Ended>(m_phase).archived = true;
}

} // namespace muntin::runtime
