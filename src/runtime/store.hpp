#pragma once

#include "base/sqlite.hpp"
#include "protocol/session_info.hpp"

namespace muntin::runtime {

// What is kept of a session when no runtime is running. Never its environment.
struct SessionRecord {
    std::string id;
    std::string name;
    // The one that the user vouched for, or that was last recognised.
    std::optional<std::string> agent;
    bool vouched = false;
    std::optional<std::string> profile;
    std::vector<std::string> command;
    std::string cwd;
    // Only for a session that muntin did not start.
    std::optional<adapters::PaneAddress> pane;
    bool ended = false;
    std::optional<int> exit_code;
    bool stopped = false;
    bool archived = false;
};

// The runtime's database.
class Store {
public:
    // Brings an older database up to date, and refuses a newer one untouched.
    explicit Store(const Path& file);

    // Oldest first.
    std::vector<SessionRecord> sessions();
    void save(const SessionRecord& session);
    void forget_session(const std::string& id);

    // The multiplexers in whose panes sessions may be showing.
    std::vector<adapters::Server> servers();
    void save(const adapters::Server& server);
    void forget(const adapters::Server& server);

private:
    sql::Database m_database;
};

} // namespace muntin::runtime
