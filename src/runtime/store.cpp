#include "runtime/store.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <array>

namespace muntin::runtime {
namespace {

using protocol::json_text;
using protocol::parse_json;
using protocol::to_json;

// The schema's version is how many of these have been run. A released one never changes: add another.
constexpr std::array migrations{R"(
    CREATE TABLE sessions (
        position INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL UNIQUE,
        agent TEXT,
        vouched INTEGER NOT NULL,
        profile TEXT,
        command TEXT NOT NULL, -- a JSON list
        cwd TEXT NOT NULL,
        pane TEXT, -- JSON; only for an adopted session
        ended INTEGER NOT NULL,
        exit_code INTEGER,
        stopped INTEGER NOT NULL,
        archived INTEGER NOT NULL
    );
    CREATE TABLE servers (server TEXT PRIMARY KEY); -- JSON
)"};

std::optional<std::string> unless_empty(std::string text) {
    return text.empty() ? std::nullopt : std::optional(std::move(text));
}

sql::Value flag(bool value) {
    return std::int64_t{value};
}

std::int64_t schema_version(sql::Database& database) {
    auto rows = database.query("PRAGMA user_version");
    rows.next();
    return rows.integer(0).value_or(0);
}

} // namespace

Store::Store(const Path& file) : m_database(file, sql::Database::Mode::read_write) {
    auto version = schema_version(m_database);
    if (version < 0 || version > std::ssize(migrations))
        throw Error(
            formatted("{} was written by a newer muntin (format {}; this one reads up to {}); upgrade to use it",
                      quoted_path(file), version, migrations.size()));
    // A commit then outlives the death of this process, and costs no wait for the disk.
    m_database.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    for (; version < std::ssize(migrations); ++version)
        m_database.run_script(
            formatted("BEGIN; {}\nPRAGMA user_version = {}; COMMIT", migrations[version], version + 1));
}

std::vector<SessionRecord> Store::sessions() {
    std::vector<SessionRecord> sessions;
    auto rows = m_database.query("SELECT id, name, agent, vouched, profile, command, cwd, pane, ended, exit_code, "
                                 "stopped, archived FROM sessions ORDER BY position");
    while (rows.next()) {
        auto& session = sessions.emplace_back(SessionRecord{.id = rows.text(0),
                                                            .name = rows.text(1),
                                                            .agent = unless_empty(rows.text(2)),
                                                            .vouched = rows.integer(3) == 1,
                                                            .profile = unless_empty(rows.text(4)),
                                                            .cwd = rows.text(6),
                                                            .ended = rows.integer(8) == 1,
                                                            .exit_code = rows.integer(9),
                                                            .stopped = rows.integer(10) == 1,
                                                            .archived = rows.integer(11) == 1});
        const auto command = parse_json(rows.text(5));
        for (const auto& argument : command.as_array())
            session.command.emplace_back(argument.as_string());
        if (const auto pane = rows.text(7); !pane.empty())
            session.pane = protocol::address_from(parse_json(pane));
    }
    return sessions;
}

void Store::save(const SessionRecord& session) {
    const auto command = json_text(to_json(session.command));
    const auto pane = session.pane ? std::optional(json_text(to_json(*session.pane))) : std::nullopt;
    m_database.run(
        "INSERT INTO sessions (id, name, agent, vouched, profile, command, cwd, pane, ended, exit_code, "
        "stopped, archived) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) ON CONFLICT (name) DO "
        "UPDATE SET id = ?1, agent = ?3, ended = ?9, exit_code = ?10, stopped = ?11, archived = ?12",
        {session.id, session.name, sql::nullable(session.agent), flag(session.vouched), sql::nullable(session.profile),
         command, session.cwd, sql::nullable(pane), flag(session.ended),
         sql::nullable(std::optional<std::int64_t>(session.exit_code)), flag(session.stopped), flag(session.archived)});
}

void Store::forget_session(const std::string& id) {
    m_database.run("DELETE FROM sessions WHERE id = ?", {id});
}

std::vector<adapters::Server> Store::servers() {
    std::vector<adapters::Server> servers;
    for (auto rows = m_database.query("SELECT server FROM servers"); rows.next();)
        servers.push_back(protocol::server_from(parse_json(rows.text(0))));
    return servers;
}

void Store::save(const adapters::Server& server) {
    m_database.run("INSERT OR IGNORE INTO servers VALUES (?)", {json_text(to_json(server))});
}

void Store::forget(const adapters::Server& server) {
    m_database.run("DELETE FROM servers WHERE server = ?", {json_text(to_json(server))});
}

} // namespace muntin::runtime
