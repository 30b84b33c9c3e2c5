#include "runtime/storage/store.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "runtime/storage/damage.hpp"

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
        name TEXT NOT NULL UNIQUE,
        record TEXT NOT NULL -- JSON
    );
    CREATE TABLE servers (server TEXT PRIMARY KEY); -- JSON
    CREATE TABLE journal (
        seq INTEGER PRIMARY KEY,
        time INTEGER NOT NULL, -- milliseconds since 1970
        type TEXT NOT NULL,
        session TEXT NOT NULL,
        facts TEXT NOT NULL -- JSON
    );
    CREATE TABLE news ( -- as the journal, with which it shares its numbers
        seq INTEGER PRIMARY KEY,
        time INTEGER NOT NULL,
        type TEXT NOT NULL,
        session TEXT NOT NULL,
        facts TEXT NOT NULL
    );
    CREATE TABLE prompts (
        position INTEGER PRIMARY KEY AUTOINCREMENT,
        session TEXT NOT NULL,
        id TEXT NOT NULL,
        actor TEXT NOT NULL,
        outcome TEXT NOT NULL,
        reason TEXT NOT NULL,
        typing INTEGER NOT NULL,
        turn INTEGER NOT NULL, -- Prompt::Turn
        text TEXT NOT NULL,
        approves_nothing INTEGER NOT NULL,
        UNIQUE (session, id)
    );
    CREATE TABLE allowances (
        run TEXT NOT NULL, -- the session's id, and after a space what tells one run of its agent from another
        tool TEXT NOT NULL,
        subject TEXT NOT NULL,
        PRIMARY KEY (run, tool, subject)
    );
    CREATE TABLE yolo (only_row INTEGER PRIMARY KEY, orders TEXT NOT NULL); -- JSON
    CREATE TABLE staged (
        place TEXT PRIMARY KEY, -- a session's name, or a workspace's folder
        text TEXT NOT NULL
    );
)"};

std::int64_t schema_version(sql::Database& database) {
    auto rows = database.query("PRAGMA user_version");
    rows.next();
    return rows.integer(0).value_or(0);
}

} // namespace

Store::Store(const protocol::Home& home)
    : m_database(home.database(), sql::Database::Mode::read_write), m_copies(home) {
    m_database.on_damage([home](std::string_view cause) { return set_aside_and_give_way(home, cause); });
    // This needs no file of shared memory, so a runtime can start on a full disk.
    m_database.run_script("PRAGMA locking_mode = EXCLUSIVE");
    auto version = schema_version(m_database);
    if (version < 0 || version > std::ssize(migrations))
        throw Error(
            formatted("{} was written by a newer muntin (format {}; this one reads up to {}); upgrade to use it",
                      quoted_path(home.database()), version, migrations.size()));
    // A commit then outlives the death of this process, and costs no wait for the disk. What must also outlive the
    // machine is synced before it is acknowledged.
    m_database.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8388608");
    for (; version < std::ssize(migrations); ++version)
        m_database.run_script(
            formatted("BEGIN; {}\nPRAGMA user_version = {}; COMMIT", migrations[version], version + 1));
    salvage(home, m_database);
}

template <typename Item>
std::vector<Item> Store::read_json(std::string_view query, Item (*read)(const json::value&)) {
    std::vector<Item> items;
    for (auto rows = m_database.query(query); rows.next();) {
        if (const auto failure = attempt([&] { items.push_back(read(parse_json(rows.text(0)))); }))
            m_database.report_damage(failure->what());
    }
    return items;
}

std::vector<SessionRecord> Store::sessions() {
    auto sessions = read_json("SELECT record FROM sessions ORDER BY position", record_from);
    for (auto& lost : m_copies.missing_from(sessions)) {
        m_had_lost_sessions = true;
        attempt([&] { save(lost); });
        std::erase_if(sessions, [&](const SessionRecord& each) { return each.name == lost.name; });
        sessions.push_back(std::move(lost));
    }
    return sessions;
}

void Store::save(const SessionRecord& session) {
    m_copies.save(session);
    m_database.run("INSERT INTO sessions (name, record) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET record = ?2",
                   {session.name, json_text(to_json(session))});
}

void Store::forget_session(const std::string& key) {
    m_database.run("DELETE FROM prompts WHERE session = ?", {key});
    m_database.run("DELETE FROM staged WHERE place = ?", {key});
    m_database.run("DELETE FROM sessions WHERE name = ?", {key});
}

int Store::held_prompts(const std::string& key) {
    if (m_counted_at != m_database.changes())
        attempt([&] {
            std::map<std::string, int> held;
            for (auto rows = m_database.query("SELECT session FROM prompts WHERE outcome = 'queued'"); rows.next();)
                ++held[rows.text(0)];
            m_held = std::move(held);
            m_counted_at = m_database.changes();
        });
    return m_held[key];
}

std::vector<adapters::Server> Store::servers() {
    return read_json("SELECT server FROM servers", protocol::server_from);
}

void Store::save(const adapters::Server& server) {
    // The next client names it again, so a full disk need not keep anybody from looking.
    attempt([&] { m_database.run("INSERT OR IGNORE INTO servers VALUES (?)", {json_text(to_json(server))}); });
}

void Store::forget(const adapters::Server& server) {
    m_database.run("DELETE FROM servers WHERE server = ?", {json_text(to_json(server))});
}

} // namespace muntin::runtime
