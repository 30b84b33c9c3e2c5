#pragma once

#include "approval/rules.hpp"
#include "runtime/gate/answers.hpp"
#include "runtime/gate/yolo.hpp"

namespace muntin::runtime {

// Answers the permission dialogs that the user's rules, yolo, or an earlier "allow for the session" have decided.
// For a session's attendant it also clears what stands between a prompt and its reply: a survey, or the folder's trust.
class Approvals {
public:
    Approvals(const Gate::Services& services, sql::Database& database, Settings& settings, const Yolo& yolo);

    struct Ruling : approval::Decision {
        // Who the record says answered.
        std::string by = "rule";
    };

    // For the session's open proposal.
    Ruling decide(const Session& session);
    // For when more is allowed than was when the proposal came.
    void reconsider(Session& session);
    protocol::Delivery carry_out(const SessionRef& session, const approval::Decision& decision,
                                 const std::string& actor);

    // Exactly one request, for as long as this run of the agent stays in its folder.
    struct Allowance {
        std::string run;
        std::string tool;
        std::string subject;
    };

    // For the open proposal. Throws unless that is a permission that is known exactly.
    static Allowance allowance_for(const Session& session);
    void grant(const Allowance& allowance);

private:
    bool take_in_hand(Session& session);

    Gate::Services m_services;
    sql::Database& m_database;
    Settings& m_settings;
    const Yolo& m_yolo;
    TaskGroup m_tasks;
};

} // namespace muntin::runtime
