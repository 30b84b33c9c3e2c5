#pragma once

#include "base/sqlite.hpp"
#include "runtime/session_record.hpp"

namespace muntin::runtime {

// The runtime's database: its schema, its sessions and its servers.
class Store {
public:
    // Brings an older database up to date, and refuses a newer one untouched.
    explicit Store(const Path& file);

    // For the parts that have a table of their own.
    sql::Database& database() { return m_database; }

    // Oldest first.
    std::vector<SessionRecord> sessions();
    void save(const SessionRecord& session);
    // With its prompts, which a later session of the same name must not get.
    void forget_session(const std::string& key);

    // The multiplexers in whose panes sessions may be showing.
    std::vector<adapters::Server> servers();
    void save(const adapters::Server& server);
    void forget(const adapters::Server& server);

private:
    sql::Database m_database;
};

} // namespace muntin::runtime
