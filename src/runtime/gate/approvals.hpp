#pragma once

#include "approval/rules.hpp"
#include "runtime/gate/answers.hpp"

namespace muntin::runtime {

// Answers the permission dialogs that the user's rules, or an earlier "allow for the session", have already decided.
class Approvals {
public:
    Approvals(const Gate::Services& services, sql::Database& database, Settings& settings);

    // For the session's open proposal.
    approval::Decision decide(const Session& session);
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
    TaskGroup m_tasks;
};

} // namespace muntin::runtime
