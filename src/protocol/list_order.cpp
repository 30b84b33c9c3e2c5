#include "protocol/list_order.hpp"

#include <algorithm>

namespace muntin::protocol {

Group group_of(const SessionInfo& session) {
    if (session.origin == Origin::found)
        return Group::other_panes;
    if (session.origin == Origin::filed)
        return Group::requests;
    if (session.queued())
        return Group::queued;
    return session.live() ? Group::live : Group::ended;
}

void ListOrder::sort(std::vector<SessionInfo>& sessions, const NumberKeys& numbers) {
    // A session is large, so the sorting is done on these.
    struct Place {
        SessionInfo* session;
        std::size_t number;
        std::size_t project = SIZE_MAX;
        std::uint64_t arrival = 0;
    };
    std::vector<Place> places;
    places.reserve(sessions.size());
    for (auto& session : sessions)
        places.push_back({&session, numbers.position_of(session).value_or(SIZE_MAX)});
    std::ranges::stable_sort(places, {}, [](const Place& each) {
        return std::tuple(each.number, group_of(*each.session), each.session->ticket);
    });

    const auto known = std::exchange(m_arrivals, {});
    for (auto& [session, number, project, arrival] : places) {
        const auto earlier = known.find(session->target());
        arrival = m_arrivals[session->target()] = earlier == known.end() ? ++m_arrived : earlier->second;
        if (session->origin == Origin::filed)
            continue;
        project = std::ranges::find(m_projects, project_of(*session)) - m_projects.begin();
        if (project == m_projects.size())
            m_projects.push_back(project_of(*session));
    }
    std::ranges::sort(places, {}, [](const Place& each) { return std::pair(each.project, each.arrival); });

    std::vector<SessionInfo> sorted;
    sorted.reserve(places.size());
    std::vector<Project> projects;
    for (const auto& place : places) {
        if (place.project != SIZE_MAX && (projects.empty() || projects.back() != m_projects[place.project]))
            projects.push_back(m_projects[place.project]);
        sorted.push_back(std::move(*place.session));
    }
    m_projects = std::move(projects);
    sessions = std::move(sorted);
}

} // namespace muntin::protocol
