#include "runtime/gate/approvals.hpp"

namespace muntin::runtime {
namespace {

using approval::Action;

// The repository that holds the folder, or else the folder.
Path workspace_of(const Path& folder) {
    std::error_code ignored;
    for (auto place = folder; place.has_relative_path(); place = place.parent_path()) {
        if (std::filesystem::exists(place / ".git", ignored))
            return place;
    }
    return folder;
}

} // namespace

Approvals::Approvals(const Gate::Services& services, sql::Database& database, Settings& settings)
    : m_services(services), m_database(database), m_settings(settings) {
    m_database.run("DELETE FROM allowances WHERE run NOT IN (SELECT json_extract(record, '$.id') FROM sessions)");
    services.supervisor.set_deputy([this](Session& session) { return take_in_hand(session); });
}

approval::Decision Approvals::decide(const Session& session) {
    if (!session.proposal || !session.proposal->tool)
        return {Action::ask, "only permissions are answered by rule"};
    const auto& dialog = session.watch->reading().dialog.value();
    const auto& process = session.watch->process();
    const Path folder = (process ? process_folder(process->pid) : std::nullopt).value_or(session.record.cwd);
    const approval::Request request{*session.proposal->tool, dialog.subject.unescaped(),       !dialog.exact(), folder,
                                    workspace_of(folder),    m_settings.guarded_files(session)};
    auto decision = m_settings.of(session.record).rules.decide(request, false);
    if (decision.action == Action::ask && dialog.exact() &&
        m_database
            .query("SELECT 1 FROM allowances WHERE run = ? AND tool = ? AND subject = ?",
                   {session.record.id, request.tool, request.subject})
            .next())
        return {Action::allow, "it was allowed for this session"};
    return decision;
}

protocol::Delivery Approvals::carry_out(const SessionRef& session, const approval::Decision& decision,
                                        const std::string& actor) {
    const bool allows = decision.action == Action::allow;
    const auto proposal = session->proposal.value();
    return answer_proposal(m_services, session, proposal,
                           {actor, allows ? "approve" : "reject", {{"rule", protocol::to_json(decision.reason)}}},
                           {allows ? Answer::Kind::allow : Answer::Kind::deny});
}

void Approvals::check_allowable(const Session& session) {
    if (!session.proposal->tool)
        Gate::refuse("only a permission can be allowed for the session");
    if (!session.watch->reading().dialog->exact())
        Gate::refuse("the screen does not show this request exactly, so it can be allowed only once");
}

void Approvals::allow_from_now(const Session& session, const protocol::Proposal& proposal) {
    m_database.run("INSERT OR IGNORE INTO allowances VALUES (?, ?, ?)",
                   {session.record.id, proposal.tool.value(), proposal.subject.unescaped()});
}

bool Approvals::take_in_hand(Session& session) {
    const auto proposal = session.proposal.value();
    if (session.left_to_rule == proposal.id)
        return true;
    // Rules are only for the sessions that the user has given us.
    if (session.origin == protocol::Origin::found || !proposal.answerable)
        return false;
    approval::Decision decision;
    if (attempt([&] { decision = decide(session); }) || decision.action == Action::ask)
        return false;

    session.left_to_rule = proposal.id;
    m_tasks.start([this, session = session.shared_from_this(), proposal, decision] {
        const auto still_open = [&] { return session->proposal && session->proposal->id == proposal.id; };
        if (still_open())
            attempt([&] { carry_out(session, decision, "rule"); });
        if (!still_open())
            return;
        session->left_to_rule.clear();
        m_services.supervisor.call_user(*session, "proposal",
                                        "a rule could not answer " + quoted_text(proposal.subject.unescaped()));
    });
    return true;
}

} // namespace muntin::runtime
