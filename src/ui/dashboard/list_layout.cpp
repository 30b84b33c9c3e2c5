#include "base/format.hpp"
#include "ui/dashboard/arrangement.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

using ListRows = std::vector<Arrangement::ListRow>;
using RowKind = Arrangement::ListRow::Kind;

// A list that is shorter has room only for sessions.
constexpr int shortest_with_headings = 7;

Rect lines_in(Rect list, int first, int count = 1) {
    return {{list.origin.column, list.origin.row + first}, {list.size.columns, count}};
}

// The inbox keeps its height whatever it holds, so a request that comes or goes moves no other row.
void add_inbox(ListRows& rows, const Model& model, Rect area) {
    const auto waiting = model.proposers();
    const int count = static_cast<int>(waiting.size());
    const int shown = std::min(count, area.size.rows - 1);
    // A session has a row of its own too, but a filed request can be seen only here.
    const auto* selected = model.selected();
    const int place = selected && group_of(*selected) == protocol::Group::requests
                          ? static_cast<int>(std::ranges::find(waiting, selected) - waiting.begin())
                          : 0;
    const auto heading = count > shown ? formatted("NEEDS YOU · {} more", count - shown) : "NEEDS YOU";
    rows.push_back({RowKind::inbox, nullptr, count > 0 ? heading : "", lines_in(area, 0)});
    for (int line = 0; line < shown; ++line)
        rows.push_back(
            {RowKind::request, waiting[std::max(0, place + 1 - shown) + line], "", lines_in(area, 1 + line)});
}

// A heading or a session, before it is known whether it is in sight. A heading has the session that follows it.
struct ListEntry {
    const protocol::SessionInfo* session;
    bool heading;
};

std::vector<ListEntry> list_entries(const Model& model) {
    std::vector<ListEntry> entries;
    std::optional<protocol::Project> project;
    for (const auto& session : model.sessions()) {
        if (group_of(session) == protocol::Group::requests)
            continue;
        if (auto own = project_of(session); own != project) {
            project = std::move(own);
            entries.push_back({&session, true});
        }
        entries.push_back({&session, false});
    }
    return entries;
}

// Returns the first of `count` lines to show, so that the one at `place` is near the middle.
int first_in_sight(int place, int count, int height) {
    return std::clamp(place - height / 2, 0, std::max(0, count - height));
}

void add_projects(ListRows& rows, const Model& model, Rect area) {
    auto entries = list_entries(model);
    const auto count_sessions = [](auto from, auto to) {
        return static_cast<int>(std::count_if(from, to, [](const ListEntry& each) { return !each.heading; }));
    };
    const int count = static_cast<int>(entries.size());
    const int session_lines = count + count_sessions(entries.begin(), entries.end()) <= area.size.rows ? 2 : 1;
    if (count > area.size.rows) {
        const auto selected = std::ranges::find_if(
            entries, [&](const ListEntry& each) { return !each.heading && each.session == model.selected(); });
        const int height = area.size.rows - 1;
        const auto first =
            entries.begin() + first_in_sight(static_cast<int>(selected - entries.begin()), count, height);
        // Rows whose heading has scrolled away get it back, in place of the first of them.
        const bool gives_way = !first->heading && !first[1].heading;
        const int above = count_sessions(entries.begin(), first) + (gives_way ? 1 : 0);
        first->heading |= gives_way;
        std::vector<std::string> hidden;
        if (above > 0)
            hidden.push_back(formatted("↑ {} more", above));
        if (const int below = count_sessions(first + height, entries.end()); below > 0)
            hidden.push_back(formatted("↓ {} more", below));
        rows.push_back({RowKind::more, nullptr, join(hidden, "  "), lines_in(area, height)});
        entries = {first, first + height};
    }
    int line = 0;
    for (const auto& [session, heading] : entries) {
        if (heading)
            rows.push_back({RowKind::project, nullptr, project_name(project_of(*session), model.sessions()),
                            lines_in(area, line)});
        else
            rows.push_back({RowKind::session, session, "", lines_in(area, line, session_lines)});
        line = rows.back().area.bottom() - area.origin.row;
    }
}

} // namespace

ListRows column_rows(const Model& model, Rect list) {
    ListRows rows;
    const auto& sessions = model.sessions();
    if (sessions.empty())
        return rows;
    const int height = list.size.rows;
    if (height >= shortest_with_headings) {
        const int inbox = 1 + std::clamp(height / 10, 1, 4);
        add_inbox(rows, model, lines_in(list, 0, inbox));
        add_projects(rows, model, lines_in(list, inbox, height - inbox));
        return rows;
    }
    const int count = static_cast<int>(sessions.size());
    const int first = first_in_sight(static_cast<int>(model.selected() - sessions.data()), count, height);
    for (int line = 0; line < std::min(height, count); ++line)
        rows.push_back({RowKind::session, &sessions[first + line], "", lines_in(list, line)});
    return rows;
}

} // namespace muntin::ui
