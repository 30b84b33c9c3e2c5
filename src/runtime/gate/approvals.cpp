#include "runtime/gate/approvals.hpp"

#include "base/format.hpp"
#include "git/workspace.hpp"

namespace muntin::runtime {
namespace {

// One run of one agent in one folder: a shell or a pane may see several.
std::string run_of(const Session& session) {
    const auto process = session.watch->process().value_or(ProcessInfo());
    return formatted("{} {} {} {}", session.record.id, process.pid, process.start_time, session.folder().native());
}

// An agent asks for other kinds of trust too, as for new hooks, and for other folders once it is at work.
bool asks_first_trust(const Session& session) {
    return session.proposal->kind == "trust" && session.watch->reading().rule.ends_with("folder trust") &&
           session.watch->tracker().turns_started() == 0;
}

} // namespace

Approvals::Approvals(const Gate::Services& services, sql::Database& database, Settings& settings, const Yolo& yolo)
    : m_services(services), m_database(database), m_settings(settings), m_yolo(yolo) {
    attempt([&] {
        m_database.run("DELETE FROM allowances WHERE substr(run, 1, instr(run, ' ') - 1) NOT IN "
                       " (SELECT json_extract(record, '$.id') FROM sessions)");
    });
    services.supervisor.set_deputy([this](Session& session) { return take_in_hand(session); });
}

Approvals::Ruling Approvals::decide(const Session& session) {
    if (!session.proposal || !session.proposal->tool)
        return {{approval::Action::ask, "only permissions are answered by rule"}};
    const auto& dialog = session.watch->reading().dialog.value();
    const auto folder = session.folder();
    const approval::Request request{*session.proposal->tool,  dialog.subject.unescaped(),       !dialog.exact(), folder,
                                    git::checkout_of(folder), m_settings.guarded_files(session)};
    const auto& rules = m_settings.of(session.record).rules;
    Ruling ruling{rules.decide(request, false)};
    if (ruling.action == approval::Action::deny)
        return ruling;
    if (session.withholds_approval())
        return {{approval::Action::ask, "nothing is approved under --no-yolo"}};
    if (ruling.action == approval::Action::allow)
        return ruling;
    if (dialog.exact() && m_database
                              .query("SELECT 1 FROM allowances WHERE run = ? AND tool = ? AND subject = ?",
                                     {run_of(session), request.tool, request.subject})
                              .next())
        return {{approval::Action::allow, "it was allowed for this session"}};
    if (!m_yolo.covers(session))
        return ruling;
    // Yolo allows whatever the user's rules do not stop, so it must know them.
    if (const auto problem = m_settings.problem_of(session.record))
        return {{approval::Action::ask, "yolo is held while the config is wrong: " + *problem}};
    return {rules.decide(request, true), "yolo"};
}

protocol::Delivery Approvals::carry_out(const SessionRef& session, const approval::Decision& decision,
                                        const std::string& actor) {
    const bool allows = decision.action == approval::Action::allow;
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

void Approvals::reconsider(Session& session) {
    if (session.proposal && take_in_hand(session))
        m_services.sessions.announce(session);
}

bool Approvals::take_in_hand(Session& session) {
    const auto proposal = session.proposal.value();
    if (session.left_to_rule == proposal.id)
        return true;
    // Rules are only for the sessions that the user has given us.
    if (session.origin == protocol::Origin::found || !proposal.answerable || session.record.answer_unconfirmed)
        return false;
    const auto attendant = session.attendant;
    const bool in_the_way =
        attendant && (proposal.kind == "survey" || (attendant->trusts_folder && asks_first_trust(session)));
    Ruling ruling;
    if (!in_the_way && (attempt([&] { ruling = decide(session); }) || ruling.action == approval::Action::ask))
        return false;

    session.left_to_rule = proposal.id;
    m_tasks.start([this, session = session.shared_from_this(), proposal, ruling, in_the_way, attendant] {
        const auto still_open = [&] { return session->proposal && session->proposal->id == proposal.id; };
        attempt([&] {
            if (still_open() && in_the_way)
                answer_proposal(m_services, session, proposal,
                                {attendant->actor, proposal.kind == "survey" ? "dismiss-survey" : "approve"},
                                {Answer::Kind::allow});
            else if (still_open())
                carry_out(session, ruling, ruling.by);
        });
        if (!still_open())
            return;
        session->left_to_rule.clear();
        m_services.supervisor.call_user(*session, "proposal",
                                        "a rule could not answer " + quoted_text(proposal.subject.unescaped()));
    });
    return true;
}

} // namespace muntin::runtime
