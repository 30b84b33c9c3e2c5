#pragma once

#include "runtime/prompts/prompts.hpp"

namespace muntin::runtime {

// Sessions that were given a prompt as they were made, and perhaps told to close once it is done.
class Jobs {
public:
    Jobs(const Gate::Services& services, Prompts& prompts) : m_services(services), m_prompts(prompts) {}

    // Takes up those of an earlier runtime.
    void restore();
    // `text` is ready to paste.
    void give(const SessionRef& session, const std::string& text, const std::string& actor);

private:
    void see_through(const SessionRef& session);

    Gate::Services m_services;
    Prompts& m_prompts;
    TaskGroup m_tasks;
};

} // namespace muntin::runtime
