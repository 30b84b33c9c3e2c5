#pragma once

#include "protocol/home.hpp"
#include "runtime/sessions/session_record.hpp"

#include <map>

namespace muntin::runtime {

// A file beside each host with its session's record, so that losing the database loses neither a session nor the
// limits on its agent.
class RecordCopies {
public:
    explicit RecordCopies(protocol::Home home) : m_home(std::move(home)) {}

    void save(SessionRecord record);
    void forget(const std::string& id);

    // The sessions that `known` lacks, oldest first. One of them may have to take the place of another run of its
    // session.
    std::vector<SessionRecord> missing_from(const std::vector<SessionRecord>& known) const;

private:
    protocol::Home m_home;
    // By id.
    std::map<std::string, std::string> m_written;
};

} // namespace muntin::runtime
