#include "base/format.hpp"
#include "ui/dashboard/views.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

std::string_view heading_of(Group group) {
    switch (group) {
    case Group::proposals: return " PROPOSALS ";
    case Group::live: return " LIVE ";
    case Group::other_panes: return " OTHER PANES ";
    case Group::persisted: break;
    }
    return " PERSISTED ";
}

// What stands at the right of a row.
std::string mark_of(const protocol::SessionInfo& session) {
    if (session.failed())
        return session.exit_code ? formatted("exit {}", *session.exit_code) : "lost";
    std::vector<std::string> marks;
    // Some multiplexers name a pane by a UUID, whose start tells it apart well enough.
    if (session.pane && session.origin != protocol::Origin::found)
        marks.push_back(session.pane->id.substr(0, 8));
    if (session.unread > 0)
        marks.push_back(formatted("•{}", session.unread));
    return join(marks, " ");
}

void draw_row(Chrome& chrome, const Model& model, const Arrangement::ListRow& row, int name_columns, bool narrow) {
    const auto& session = *row.session;
    const bool proposal = row.group == Group::proposals;
    const bool selected = &session == model.selected() && !proposal;
    const bool lit = selected && !model.in<mode::InPane>();
    const auto look = [&](Look plain) { return lit ? Look{.bold = plain.bold, .inverse = true} : plain; };
    chrome.fill(row.area, L' ', look({}));

    auto [left, line] = row.area.origin;
    int right = row.area.right() - 1;
    chrome.write({left++, line}, 1, selected ? "▸" : " ", look({.bold = true}));
    chrome.write({left, line}, 2, glyph_of(session), look({.hue = hue_of(session), .bold = true}));
    left += 2;
    if (const auto mark = narrow || proposal ? "" : mark_of(session); !mark.empty()) {
        right -= Chrome::width(mark);
        chrome.write({right, line}, Chrome::width(mark), mark, look({.hue = hue_of(session)}));
        --right;
    }
    const int used = chrome.write({left, line}, right - left, session.name, look({.bold = selected}));
    left += std::max(used, name_columns) + 1;
    constexpr int shortest_useful = 3;
    if (proposal)
        chrome.write({left, line}, right - left,
                     session.dialog->subject.empty() ? session.dialog->kind : session.dialog->subject.unescaped(),
                     {.hue = Hue::yellow});
    else if (!narrow && right - left >= shortest_useful && !session.name.starts_with(session.kind()))
        chrome.write({left, line}, right - left, session.kind(), look({.dim = true}));
}

} // namespace

void draw_session_list(Chrome& chrome, const Model& model, const Arrangement& arrangement) {
    int name_columns = 0;
    for (const auto& row : arrangement.rows) {
        if (row.session)
            name_columns = std::max(name_columns, Chrome::width(row.session->name));
    }
    name_columns = std::min(name_columns, arrangement.list.size.columns / 3);

    for (const auto& row : arrangement.rows) {
        if (row.session) {
            draw_row(chrome, model, row, name_columns, arrangement.narrow);
        } else {
            const auto [left, line] = row.area.origin;
            chrome.fill({{left + 1, line}, {row.area.size.columns - 2, 1}}, L'─', {.dim = true});
            chrome.write({left + 2, line}, row.area.size.columns - 3, heading_of(row.group), {.bold = true});
        }
    }
    if (model.sessions().empty() && !arrangement.list.empty())
        chrome.write(arrangement.list.origin, arrangement.list.size.columns, " No sessions yet", {.dim = true});
}

} // namespace muntin::ui
