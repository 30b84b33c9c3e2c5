#include "base/process_table.hpp"
#include "base/socket.hpp"
#include "base/sqlite.hpp"
#include "base/task.hpp"
#include "e2e/harness/user_terminal.hpp"
#include "protocol/json_lines.hpp"

#include <csignal>
#include <set>

using namespace muntin;
using namespace muntin::test;

namespace {

void kill_and_wait(pid_t pid) {
    REQUIRE(pid > 1);
    ::kill(pid, SIGKILL);
    REQUIRE(eventually([&] { return !process_info(pid); }));
}

pid_t host_of(const protocol::SessionInfo& session) {
    return process_info(session.pid.value()).value().parent;
}

} // namespace

TEST_CASE_FIXTURE(World, "sessions outlive a killed runtime, and the next one learns what happened meanwhile") {
    start("stays", "echo ready; exec cat");
    start("goes", "echo ready; exec cat");
    const auto stays = status("stays");
    const auto goes = status("goes");
    const auto host = host_of(goes);
    kill_and_wait(runtime_pid());
    ::kill(*goes.pid, SIGTERM);
    REQUIRE(eventually([&] { return !process_info(host); }));

    CHECK(status("stays") == stays);
    CHECK(status("goes").exit_code == 128 + SIGTERM);
    run({"keys", "stays", "h", "i"});
    CHECK(shows("stays", "hi"));
}

TEST_CASE_FIXTURE(World, "a host that crashes costs only its own session") {
    start("lost", "echo ready; exec cat");
    start("other", "echo ready; exec cat");
    kill_and_wait(host_of(status("lost")));
    REQUIRE(ends("lost"));
    CHECK(status("lost").condition() == "lost");
    CHECK(status("other").live());
}

TEST_CASE_FIXTURE(World, "the dashboard finds its way to a new runtime") {
    start("api", "echo ready; exec cat");
    const UserTerminal terminal(*this, test::muntin({}));
    REQUIRE(terminal.shows("ready"));
    kill_and_wait(runtime_pid());
    start("later", "echo ready; exec cat");
    CHECK(terminal.shows("later"));
    CHECK(eventually([&] { return status("later").size == Size{120, 40}; }));
}

TEST_CASE_FIXTURE(World, "clients that start together share one runtime") {
    constexpr std::size_t clients = 12;
    std::multiset<std::string> answers;
    TaskGroup tasks;
    for (std::size_t client = 0; client < clients; ++client)
        tasks.start([&] { answers.insert(attempt({"runtime", "start"}).output); });
    run_loop_until([&] { return answers.size() == clients; });
    CHECK(answers.count(run({"runtime", "status"})) == clients);
}

TEST_CASE_FIXTURE(World, "the runtime leaves when it has nothing to watch, and --unmanaged never starts one") {
    expect_error({"--unmanaged", "list"}, ExitCode::failed, "no runtime is running");
    CHECK(runtime_pid() == 0);
    start("api", "echo ready; exec cat");
    const auto pid = runtime_pid();
    run({"--unmanaged", "stop", "api"});
    CHECK(eventually([&] { return !process_info(pid); }));
}

TEST_CASE_FIXTURE(World, "a database from a newer muntin is refused and left as it is") {
    run({"list"});
    run({"runtime", "stop"});
    const auto database = path("muntin/state/state.db");
    REQUIRE(eventually([&] { return !std::filesystem::exists(path("muntin/state/state.db-wal")); }));
    sql::Database(database, sql::Database::Mode::read_write).run_script("PRAGMA user_version = 99");
    const auto before = read_file(database);
    expect_error({"list"}, ExitCode::failed, "newer muntin");
    CHECK(read_file(database) == before);
}

TEST_CASE_FIXTURE(World, "a client replaces an older runtime, and names itself as the older side of a newer one") {
    start("api", "echo ready; exec cat");
    const auto before = status("api");
    run({"runtime", "stop"});

    int version = protocol::runtime_protocol_version + 1;
    std::optional<protocol::JsonLines> connection;
    std::optional<Listener> listener;
    const auto on_line = [&](std::string_view line) {
        CHECK(contains(line, "runtime-stop"));
        listener.reset();
        connection.reset();
    };
    listener.emplace(listen_at(path("muntin/state/runtime.sock")), [&](Descriptor socket) {
        connection.emplace(std::move(socket), 1000, protocol::JsonLines::Handlers{on_line, [] {}});
        connection->send(json::object{{"hello", json::object{{"version", version}}}});
    });
    expect_error({"list"}, ExitCode::failed, "this muntin is older");
    version = protocol::runtime_protocol_version - 1;
    CHECK(status("api") == before);
}

TEST_CASE_FIXTURE(World, "a malformed request gets an error, and the runtime keeps serving") {
    start("api", "echo ready; exec cat");
    const auto pid = runtime_pid();
    std::string replies;
    Stream socket(connect_to(path("muntin/state/runtime.sock")), {[&](std::string_view bytes) { replies += bytes; }});
    const Words requests{"nonsense",
                         "[]",
                         std::string(100000, '['),
                         R"({"id": 1, "operation": "frob"})",
                         R"({"id": 2, "operation": "status", "arguments": {"target": 7}})",
                         R"({"id": 3, "operation": "list", "arguments": {"al": true}})",
                         std::string(40 << 20, 'x')};
    socket.write(join(requests, "\n"));
    REQUIRE(eventually([&] { return lines_of(replies).size() == 1 + requests.size() && replies.ends_with('\n'); }));
    for (const auto line : lines_of(replies))
        CHECK((contains(line, "\"hello\"") || contains(line, "\"code\":2")));
    CHECK(runtime_pid() == pid);
}
