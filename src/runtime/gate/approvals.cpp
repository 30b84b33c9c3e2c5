#include "runtime/gate/approvals.hpp"

#include "base/format.hpp"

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

Path folder_of(const Session& session) {
    const auto& process = session.watch->process();
    return (process ? process_folder(process->pid) : std::nullopt).value_or(session.record.cwd);
}

// One run of one agent in one folder: a shell or a pane may see several.
std::string run_of(const Session& session) {
    const auto process = session.watch->process().value_or(ProcessInfo());
    return formatted("{} {} {} {}", session.record.id, process.pid, process.start_time, folder_of(session).native());
}

} // namespace

Approvals::Approvals(const Gate::Services& services, sql::Database& database, Settings& settings)
    : m_services(services), m_database(database), m_settings(settings) {
    m_database.run("DELETE FROM allowances WHERE substr(run, 1, instr(run, ' ') - 1) NOT IN "
                   " (SELECT json_extract(record, '$.id') FROM sessions)");
    services.supervisor.set_deputy([this](Session& session) { return take_in_hand(session); });
}

approval::Decision Approvals::decide(const Session& session) {
    if (!session.proposal || !session.proposal->tool)
        return {Action::ask, "only permissions are answered by rule"};
    const auto& dialog = session.watch->reading().dialog.value();
    const auto folder = folder_of(session);
    const approval::Request request{*session.proposal->tool, dialog.subject.unescaped(),       !dialog.exact(), folder,
                                    workspace_of(folder),    m_settings.guarded_files(session)};
    auto decision = m_settings.of(session.record).rules.decide(request, false);
    if (decision.action == Action::ask && dialog.exact() &&
        m_database
            .query("SELECT 1 FROM allowances WHERE run = ? AND tool = ? AND subject = ?",
                   {run_of(session), request.tool, request.subject})
            .next())
        return {Action::allow, "it was allowed for this session"};
    return decision;
}

protocol::Delivery Approvals::carry_out(const SessionRef& session, const approval::Decision& decision,
                                        const std::string& actor) {
    const bool allows = decision.action == Action::allow;
    const auto proposal = session->proposal.value();
    // More may be known of the request by the time that the answer can be sent.
    const auto why_not = [&]() -> std::optional<std::string> {
        const auto now = decide(*session);
        return now.action == decision.action ? std::nullopt : std::optional("the request has changed: " + now.reason);
    };
    return answer_proposal(m_services, session, proposal,
                           {actor, allows ? "approve" : "reject", {{"rule", protocol::to_json(decision.reason)}}},
                           {.kind = allows ? Answer::Kind::allow : Answer::Kind::deny, .why_not = why_not});
}

Approvals::Allowance Approvals::allowance_for(const Session& session) {
    if (!session.proposal->tool)
        Gate::refuse("only a permission can be allowed for the session");
    if (!session.watch->reading().dialog->exact())
        Gate::refuse("the screen does not show this request exactly, so it can be allowed only once");
    return {run_of(session), *session.proposal->tool, session.proposal->subject.unescaped()};
}

void Approvals::grant(const Allowance& allowance) {
    m_database.run("INSERT OR IGNORE INTO allowances VALUES (?, ?, ?)",
                   {allowance.run, allowance.tool, allowance.subject});
}

bool Approvals::take_in_hand(Session& session) {
    const auto proposal = session.proposal.value();
    if (session.left_to_rule == proposal.id)
        return true;
    // Rules are only for the sessions that the user has given us.
    if (session.origin == protocol::Origin::found || !proposal.answerable || session.record.answer_unconfirmed)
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
