#pragma once

#include "runtime/prompts/prompt_store.hpp"
#include "runtime/sessions/session.hpp"

// What those who wait for a session are waiting for. Each gives nothing until the wait is over.
namespace muntin::runtime {

using op::WaitResult;

struct Ending {
    WaitResult result;
    std::string reason;
};

// Throws if the prompt was not delivered.
std::optional<Ending> end_of_prompt(const Session& session, const Prompt& prompt);
std::optional<Ending> end_of_work(const Session& session, bool had_agent);
std::optional<Ending> end_at_state(const Session& session, protocol::State wanted);

// Throws if the time runs out, or the session is removed.
Ending await_ending(Session& session, const std::function<std::optional<Ending>()>& ending, Deadline deadline);

} // namespace muntin::runtime
