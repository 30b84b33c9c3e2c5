#pragma once

#include "protocol/number_keys.hpp"
#include "protocol/session_words.hpp"

#include <map>

namespace muntin::protocol {

// Sessions that are first listed together are put in the order of their numbers, and then in this one.
enum class Group { live, queued, other_panes, ended, requests };

Group group_of(const SessionInfo& session);

// Gives each session a place among those of its project. It keeps that for as long as it is listed, whatever happens to
// it or to any other.
class ListOrder {
public:
    // Filed requests belong to no project, and come last.
    void sort(std::vector<SessionInfo>& sessions, const NumberKeys& numbers);

private:
    std::vector<Project> m_projects;
    // These go by each session's target, which outlasts a rename and a resume.
    std::map<std::string, std::uint64_t> m_arrivals;
    std::uint64_t m_arrived = 0;
};

} // namespace muntin::protocol
