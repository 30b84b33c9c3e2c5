#include "base/sqlite.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <sqlite3.h>

namespace muntin::sql {
namespace {

int bind_value(sqlite3_stmt* statement, int position, const Value& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value))
        return sqlite3_bind_int64(statement, position, *number);
    if (const auto* text = std::get_if<std::string_view>(&value))
        return sqlite3_bind_text64(statement, position, text->empty() ? "" : text->data(), text->size(),
                                   SQLITE_TRANSIENT, SQLITE_UTF8); // NOLINT(performance-no-int-to-ptr)
    return sqlite3_bind_null(statement, position);
}

} // namespace

Rows::Rows(Database& database, sqlite3_stmt* statement)
    : m_database(&database), m_statement(statement, sqlite3_finalize) {}

bool Rows::next() {
    const int result = sqlite3_step(m_statement.get());
    m_database->check(result == SQLITE_ROW || result == SQLITE_DONE);
    return result == SQLITE_ROW;
}

std::string Rows::text(int column) const {
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(m_statement.get(), column));
    return bytes ? std::string(bytes, sqlite3_column_bytes(m_statement.get(), column)) : "";
}

std::optional<std::int64_t> Rows::integer(int column) const {
    if (sqlite3_column_type(m_statement.get(), column) == SQLITE_NULL)
        return std::nullopt;
    return sqlite3_column_int64(m_statement.get(), column);
}

Database::Database(const Path& file, Mode mode) : m_connection(nullptr, sqlite3_close_v2) {
    const int flags = mode == Mode::read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    sqlite3* connection = nullptr;
    const int result = sqlite3_open_v2(file.c_str(), &connection, flags, nullptr);
    m_connection.reset(connection);
    if (result != SQLITE_OK)
        throw Error(formatted("cannot open the database {}: {}", quoted_path(file), sqlite3_errstr(result)));
    sqlite3_busy_timeout(connection, 1000);
}

Rows Database::query(std::string_view statement, std::initializer_list<Value> values) {
    sqlite3_stmt* prepared = nullptr;
    check(!m_damage && sqlite3_prepare_v2(m_connection.get(), statement.data(), static_cast<int>(statement.size()),
                                          &prepared, nullptr) == SQLITE_OK);
    Rows rows(*this, prepared);
    int position = 0;
    for (const auto& value : values)
        check(bind_value(prepared, ++position, value) == SQLITE_OK);
    return rows;
}

void Database::run(std::string_view statement, std::initializer_list<Value> values) {
    query(statement, values).next();
}

void Database::run_script(const std::string& script) {
    check(!m_damage && sqlite3_exec(m_connection.get(), script.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK);
}

std::int64_t Database::changes() const {
    return sqlite3_total_changes64(m_connection.get());
}

void Database::sync() {
    sqlite3_file* log = nullptr;
    check(sqlite3_file_control(m_connection.get(), "main", SQLITE_FCNTL_JOURNAL_POINTER, static_cast<void*>(&log)) ==
          SQLITE_OK);
    if (log && log->pMethods && log->pMethods->xSync(log, SQLITE_SYNC_FULL | SQLITE_SYNC_DATAONLY) != SQLITE_OK)
        throw_errno("cannot sync the database " + quoted_path(sqlite3_db_filename(m_connection.get(), "main")));
}

void Database::insert_all(std::string_view table, Rows rows) {
    auto* source = rows.m_statement.get();
    const int columns = sqlite3_column_count(source);
    const std::vector<std::string> marks(columns, "?");
    auto insertion = query(formatted("INSERT OR IGNORE INTO {} VALUES ({})", table, join(marks, ", ")));
    for (auto* target = insertion.m_statement.get(); rows.next(); sqlite3_reset(target)) {
        for (int column = 0; column < columns; ++column)
            check(sqlite3_bind_value(target, column + 1, sqlite3_column_value(source, column)) == SQLITE_OK);
        insertion.next();
    }
}

void Database::report_damage(std::string_view cause) {
    sqlite3_db_config(m_connection.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    if (!m_damage)
        m_damage = m_on_damage(cause);
    throw Error(*m_damage);
}

void Database::check(bool succeeded) {
    if (succeeded)
        return;
    auto* connection = m_connection.get();
    const int code = sqlite3_errcode(connection);
    if (m_on_damage && (m_damage || code == SQLITE_CORRUPT || code == SQLITE_NOTADB))
        report_damage(sqlite3_errstr(code));
    throw Error(formatted("cannot use the database {}: {}", quoted_path(sqlite3_db_filename(connection, "main")),
                          sqlite3_errmsg(connection)));
}

} // namespace muntin::sql
