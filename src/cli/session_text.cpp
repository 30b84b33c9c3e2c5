#include "cli/session_text.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/agent_text.hpp"
#include "vt/line_text.hpp"

#include <algorithm>

namespace muntin::cli {
namespace {

using protocol::SessionInfo;

std::string state_text(const SessionInfo& session) {
    const auto state = formatted("{}{}", name_of(session.state), session.limited ? " ⚡" : "");
    if (session.live())
        return (session.dialog ? formatted("{} ({})", state, name_of(session.dialog->kind)) : state) +
               (session.yolo ? ", yolo" : "");
    return formatted("{}, {}{}", state, session.condition(), session.archived ? ", archived" : "");
}

} // namespace

std::string table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<int> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], vt::columns_of(printable(row[column])));
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const auto cell = printable(row[column]);
            text += cell;
            if (column + 1 < row.size())
                text.append(widths[column] - vt::columns_of(cell) + 2, ' ');
        }
        text += '\n';
    }
    return text;
}

std::string session_table(const std::vector<SessionInfo>& sessions) {
    std::vector<std::vector<std::string>> rows{{"NAME", "STATE", "RUNS", "PANE", "UNREAD", "FOLDER"}};
    for (const auto& session : sessions)
        rows.push_back({session.name, state_text(session), session.kind(), session.pane ? session.pane->id : "-",
                        session.unread > 0 ? std::to_string(session.unread) : "-", session.cwd});
    return sessions.empty() ? "" : table(rows);
}

std::string session_details(const SessionInfo& session) {
    std::vector<std::vector<std::string>> rows{{"name", session.name}, {"state", state_text(session)}};
    if (session.agent)
        rows.push_back({"agent", *session.agent});
    if (session.profile)
        rows.push_back({"profile", *session.profile});
    rows.push_back({"command", join(session.command, " ")});
    rows.push_back({"folder", session.cwd});
    if (session.worktree)
        rows.push_back({"branch", session.worktree->branch});
    if (session.container)
        rows.push_back({"container", *session.container});
    if (session.pid)
        rows.push_back({"pid", std::to_string(*session.pid)});
    if (session.size)
        rows.push_back({"size", to_string(*session.size)});
    if (session.pane)
        rows.push_back({"pane", formatted("{} {}{}", session.pane->multiplexer, session.pane->id,
                                          session.focused ? ", focused" : "")});
    if (const auto usage = session.usage(); !usage.empty())
        rows.push_back({"usage", usage});
    if (session.conversation_id)
        rows.push_back({"conversation", *session.conversation_id});
    if (session.held_prompts > 0)
        rows.push_back({"held prompts", std::to_string(session.held_prompts)});
    if (const auto& denial = session.last_denial)
        rows.push_back({"last denied", formatted("{}: {}", quoted_text(denial->subject.unescaped()), denial->reason)});
    return table(rows) + (session.dialog ? proposal_text("", *session.dialog) : "");
}

} // namespace muntin::cli
