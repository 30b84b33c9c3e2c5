#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "approval/yolo/network.hpp"
#include "base/text.hpp"

#include <algorithm>

// Database clients. A file in the workspace may be changed. A server is not the workspace's, so it may only be read.
namespace muntin::approval {
namespace {

// The statements that are given as options, in files, or else on the input.
std::string statements_of(const Call& call, Arguments given, const Arguments& files) {
    for (const auto& file : files)
        given.push_back(text_of(call, file).value_or(mark::unknown));
    return given.empty() ? call.input : join(given, ";\n");
}

void check_server(const Call& call, const Options& options) {
    auto addresses = options.values("-h --host");
    for (const auto& argument : call.arguments) {
        if (contains(argument, "://") && !contains(argument, " "))
            addresses.push_back(argument);
        else if (!is_known(argument) || pattern("argument that names a server").matches(argument))
            call.risk("uses a database that may be on another machine");
    }
    for (const auto& address : addresses) {
        if (!is_local_address(address))
            call.risk("uses a database on " + shown(host_of(address)));
    }
}

void check_only_reads(const Call& call, const std::string& statements) {
    if (!is_known(statements))
        return call.risk("gives a database commands that cannot be seen");
    for (const auto statement : split(statements, ';')) {
        if (!pattern("query").matches(trimmed(statement)) || pattern("query that changes").occurs_in(statement))
            call.risk("may change a database server's data");
    }
}

void inspect_sql_client(Call& call) {
    const bool is_postgres = call.program == "psql";
    const Options options(call.arguments, is_postgres ? "-c --command -f --file -h --host -p -U -d -o --output -v -F -P"
                                                      : "-e --execute -h --host -P -u -D");
    check_server(call, options);
    for (const auto& file : options.values("-o --output"))
        check_write(call, file);
    if (!is_postgres || !options.has("-l --list -V"))
        check_only_reads(call,
                         statements_of(call, options.values("-c --command -e --execute"), options.values("-f --file")));
}

void inspect_mongo(Call& call) {
    const Options options(call.arguments, "--eval --host --port -u -p");
    check_server(call, options);
    check_only_reads(call, statements_of(call, options.values("--eval"), {}));
}

void inspect_redis(Call& call) {
    const Options options(call.arguments, "-h -p -n -u -a --pattern");
    check_server(call, options);
    if (!options.has("--scan") && !pattern("redis query").matches(options.operand(0)))
        call.risk("may change a database server's data");
}

void inspect_dump(Call& call) {
    const Options options(call.arguments, "-h --host -f --file --result-file -p -U -d -t");
    check_server(call, options);
    for (const auto& file : options.values("-f --file --result-file"))
        check_write(call, file);
}

bool updates_every_row(std::string_view statement) {
    return pattern("SQL that updates").occurs_in(statement) && !pattern("SQL that picks rows").occurs_in(statement);
}

void inspect_sqlite(Call& call) {
    const Options options(call.arguments, "-cmd -init -separator -nullvalue -c");
    const auto file = options.operand(0);
    auto given = tail(options.operands(), 1);
    std::ranges::copy(options.values("-cmd -c"), std::back_inserter(given));
    const auto statements = statements_of(call, given, options.values("-init"));
    check_read(call, file);
    if (std::ranges::count(call.arguments, "-version") > 0)
        return;
    if (pattern("production name").matches(Path(file).filename().native()))
        call.risk("is aimed at production");
    else if (!is_known(statements))
        call.risk("gives a database commands that cannot be seen");
    else if (pattern("SQL that destroys").occurs_in(statements))
        call.risk("deletes from a database");
    else if (std::ranges::any_of(split(statements, ';'), updates_every_row))
        call.risk("overwrites every row of a table");
    else if (pattern("SQL that leaves its file").occurs_in(statements))
        call.risk("reaches beyond the database's file");
    else if (pattern("query that changes").occurs_in(statements) && file != ":memory:")
        check_write(call, file);
}

} // namespace

Handlers database_handlers() {
    return {{"psql mysql mariadb", inspect_sql_client},
            {"mongo mongosh", inspect_mongo},
            {"redis-cli valkey-cli", inspect_redis},
            {"pg_dump mysqldump pg_isready", inspect_dump},
            {"sqlite sqlite3 duckdb", inspect_sqlite}};
}

} // namespace muntin::approval
