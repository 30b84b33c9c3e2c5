#pragma once

#include "runtime/approvals/grounds.hpp"
#include "runtime/gate/answers.hpp"
#include "runtime/prompts/prompts.hpp"

namespace muntin::runtime {

// Answers the permission dialogs that the user's rules, yolo, or an earlier "allow for the session" have decided.
// For a session's turn owner it also clears what stands between a prompt and its reply: a survey, or the folder's
// trust.
class Approvals {
public:
    Approvals(const Gate::Services& services, sql::Database& database, Settings& settings, const Yolo& yolo,
              Prompts& prompts, const agents::Catalog& catalog, protocol::Home home);

    struct Judgement : Ruling {
        // Nothing if no permission was open.
        std::optional<Grounds> grounds;
    };

    // Judges the session's open proposal as it is when this returns. It may wait, so it must be called from a task.
    Judgement decide(Session& session);
    // For when more is allowed than was when the proposal came. It never waits.
    void reconsider(Session& session);
    // Sends nothing unless the grounds are still those that were judged.
    protocol::Delivery carry_out(const SessionRef& session, const Judgement& judgement, const std::string& actor);

    // Exactly one request in one folder, for as long as this run of the agent lasts.
    struct Allowance {
        std::string run;
        std::string tool;
        std::string subject;
    };

    // For the open proposal. Throws unless that is a permission that is known exactly.
    static Allowance allowance_for(const Session& session);
    void grant(const Allowance& allowance);

private:
    std::optional<Grounds> grounds_of(const Session& session);
    void take_in_hand(Session& session);
    // Returns why it left the open proposal, if there is something to say.
    std::optional<std::string> answer_by_rule(const SessionRef& session);
    protocol::Delivery deny_unattended(const SessionRef& session, const Gate::Purpose& purpose, Answer answer);

    Gate::Services m_services;
    sql::Database& m_database;
    Settings& m_settings;
    const Yolo& m_yolo;
    Prompts& m_prompts;
    const agents::Catalog& m_catalog;
    protocol::Home m_home;
    // The latest for each session, so that nothing is judged twice.
    std::map<std::weak_ptr<Session>, Judgement, std::owner_less<>> m_judged;
    TaskGroup m_tasks;
};

} // namespace muntin::runtime
