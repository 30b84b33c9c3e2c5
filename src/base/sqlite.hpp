#pragma once

#include "base/error.hpp"
#include "base/files.hpp"

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace muntin::sql {

using Value = std::variant<std::nullptr_t, std::int64_t, std::string_view>;

template <typename Type>
Value nullable(const std::optional<Type>& value) {
    return value ? Value(*value) : Value(nullptr);
}

class Database;

// Must not outlive its database.
class Rows {
public:
    // Moves to the next row, or the first. False at the end.
    bool next();

    // Empty for NULL.
    std::string text(int column) const;
    std::optional<std::int64_t> integer(int column) const;

private:
    friend class Database;
    Rows(Database& database, sqlite3_stmt* statement);

    Database* m_database;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_statement;
};

// Failures are Errors that name the file.
class Database {
public:
    enum class Mode { read_only, read_write };

    Database(const Path& file, Mode mode);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    // Called once, when the file turns out to be damaged. From then on nothing is written to it, even on closing,
    // and every statement fails with the error that the handler returned.
    void on_damage(std::function<Error(std::string_view cause)> handler) { m_on_damage = std::move(handler); }
    // For damage that SQLite cannot see.
    [[noreturn]] void report_damage(std::string_view cause);

    // `values` fill the statement's question marks.
    Rows query(std::string_view statement, std::initializer_list<Value> values = {});
    void run(std::string_view statement, std::initializer_list<Value> values = {});
    // Several statements, with no values.
    void run_script(const std::string& script);
    // Grows with each row that is changed.
    std::int64_t changes() const;
    // Returns once all that has been committed to the write-ahead log would outlast a power cut.
    void sync();
    // Adds the rest of another database's rows to a table with the same columns.
    void insert_all(std::string_view table, Rows rows);

private:
    friend class Rows;
    void check(bool succeeded);

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_connection;
    std::function<Error(std::string_view)> m_on_damage;
    std::optional<Error> m_damage;
};

} // namespace muntin::sql
