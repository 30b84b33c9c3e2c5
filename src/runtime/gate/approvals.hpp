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

    // Throws unless the open proposal is a permission that is known exactly.
    static void check_allowable(const Session& session);
    // Exactly this request, until the session's program ends.
    void allow_from_now(const Session& session, const protocol::Proposal& proposal);

private:
    bool take_in_hand(Session& session);

    Gate::Services m_services;
    sql::Database& m_database;
    Settings& m_settings;
    TaskGroup m_tasks;
};

} // namespace muntin::runtime
