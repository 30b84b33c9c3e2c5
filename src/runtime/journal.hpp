#pragma once

#include "base/sqlite.hpp"
#include "protocol/proposal.hpp"

namespace muntin::runtime {

// The lasting record of what happened and of who did what. Each entry has a number that is never used again.
class Journal {
public:
    explicit Journal(sql::Database& database);

    // For what must be on record before it is done. Throws if it cannot be written.
    std::int64_t record(std::string_view type, const std::string& session, const json::object& facts);
    // For what has happened, whether or not it can be written.
    std::int64_t note(std::string_view type, const std::string& session, const json::object& facts);
    // Returns the proposal's id.
    std::string note_proposal(const std::string& session, const protocol::Proposal& proposal);

    // Each action with its outcome, and each turn's end, oldest first. `since` is in milliseconds since 1970.
    json::array audit(std::int64_t since, const std::optional<std::string>& session);

private:
    sql::Database& m_database;
    std::int64_t m_last = 0;
};

// In milliseconds since 1970.
std::int64_t wall_time();

// An agent's text as the journal keeps it: cut if it is long.
json::value excerpt(const std::string& text);

} // namespace muntin::runtime
