#pragma once

#include "base/files.hpp"

#include <cstdint>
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

class Rows {
public:
    // Moves to the next row, or the first. False at the end.
    bool next();

    // Empty for NULL.
    std::string text(int column) const;
    std::optional<std::int64_t> integer(int column) const;

private:
    friend class Database;
    explicit Rows(sqlite3_stmt* statement);

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_statement;
};

// Failures are Errors that name the file.
class Database {
public:
    enum class Mode { read_only, read_write };

    Database(const Path& file, Mode mode);

    // `values` fill the statement's question marks.
    Rows query(std::string_view statement, std::initializer_list<Value> values = {});
    void run(std::string_view statement, std::initializer_list<Value> values = {});
    // Several statements, with no values.
    void run_script(const std::string& script);
    std::int64_t last_row_id() const;

private:
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_connection;
};

} // namespace muntin::sql
