#include "base/format.hpp"
#include "base/sqlite.hpp"
#include "e2e/harness/listening.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "e2e/harness/reboot.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::test;

namespace {

// "started", "state ready", "action send"
Words story_of(const json::array& events) {
    Words story;
    for (const auto& event : events) {
        const protocol::Fields fields(event);
        const auto detail = fields.text("state").value_or(fields.text("action").value_or(""));
        story.push_back(fields.required_text("type") + (detail.empty() ? "" : ' ' + detail));
    }
    return story;
}

bool tells_in_order(const Words& story, const Words& parts) {
    auto next = parts.begin();
    for (const auto& line : story)
        next += next != parts.end() && line == *next;
    return next == parts.end();
}

void change_database(const World& world, const std::string& script) {
    sql::Database(world.path("muntin/state/state.db"), sql::Database::Mode::read_write).run_script(script);
}

std::int64_t last_seq(const World& world) {
    return world.json({"observe"}).at("last").as_int64();
}

// More than any pipe or socket holds.
void fill_journal(const World& world) {
    world.run({"list"});
    world.run({"runtime", "stop"});
    change_database(world, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 8000) INSERT INTO "
                           "news SELECT i, 0, 'state', 'old', printf('{\"text\": \"%4000d\"}', i), 'old' FROM n");
}

} // namespace

TEST_CASE_FIXTURE(MockAgents, "a session's whole life is told, in order and with no number missing") {
    const Talker reader(*this, test::muntin({"serve", "--after", "0"}));
    start_agent("api");
    run({"send", "api", "--text", "hello", "--wait"});
    const auto proposal = ask("api", {"make", "make install"});
    run({"approve", "api", "--proposal", proposal.id});
    REQUIRE(eventually([&] { return status("api").dialog.value_or(proposal).id != proposal.id; }));
    run({"archive", "api"});
    run({"remove", "api"});
    reader.await({{"type", "removed"}, {"session", "api"}});

    INFO(reader.output());
    CHECK(numbered_from(1, reader.heard()));
    CHECK(tells_in_order(story_of(reader.heard()),
                         {"started", "state ready", "prompts", "action send", "outcome", "state blocked", "proposal",
                          "action approve", "proposal_closed", "proposal", "proposal_closed", "state exited", "exited",
                          "archived", "removed"}));
    CHECK(reader.await({{"type", "turn_ended"}}).at("outcome") == "finished");
    CHECK(reader.await({{"type", "proposal"}, {"proposal", proposal.id}}).at("subject") == "make");
    CHECK(reader.await({{"type", "proposal_closed"}, {"proposal", proposal.id}}).at("time").is_number());
}

TEST_CASE_FIXTURE(World, "a reader of one session hears of no other, even after that one is removed") {
    expect_error({"serve", "--session", "api"}, ExitCode::no_such_target, "no session 'api'");
    expect_error({"serve", "--session", "api", "--after", "0"}, ExitCode::no_such_target, "no session 'api'");
    start("api", "echo ready; exec cat");
    start("web", "echo ready; exec cat");
    run({"remove", "web"});
    run({"remove", "api"});
    const Talker reader(*this, test::muntin({"serve", "--session", "api", "--after", "0"}));
    reader.await({{"type", "removed"}});
    CHECK(story_of(reader.heard()).front() == "started");
    CHECK_FALSE(contains(reader.output(), "web"));
}

TEST_CASE_FIXTURE(World, "a reader misses nothing when the runtime is killed, or while it is itself away") {
    const Talker steady(*this, test::muntin({"serve", "--after", "0"}));
    start("goes", "echo ready; exec cat");
    run({"new", "brief", "--", "true"});
    REQUIRE(ends("brief"));
    const auto pid = status("goes").pid.value();
    const auto seen = last_seq(*this);
    kill_runtime(*this);
    ::kill(pid, SIGTERM);
    CHECK(steady.await({{"type", "exited"}, {"session", "goes"}}).at("exit_code") == 128 + SIGTERM);
    run({"remove", "goes"});

    const Talker returning(*this, test::muntin({"serve", "--after", std::to_string(seen)}));
    CHECK(returning.await({{"type", "removed"}}) == steady.await({{"type", "removed"}}));
    CHECK(numbered_from(1, steady.heard()));
    CHECK(numbered_from(seen + 1, returning.heard()));
    CHECK(story_of(returning.heard()).front() == "restarted");
    CHECK_FALSE(contains(returning.output(), "brief"));
}

TEST_CASE_FIXTURE(World, "events that cannot be stored are still sent, and their loss is told and never covered over") {
    run({"runtime", "start"});
    kill_runtime(*this);
    change_database(*this, "CREATE TRIGGER full BEFORE INSERT ON news WHEN NEW.facts LIKE '%exited%' "
                           "BEGIN SELECT raise(ABORT, 'full'); END");
    start("api", "echo ready; exec cat");
    const auto stored = last_seq(*this);
    ::kill(status("api").pid.value(), SIGTERM);
    REQUIRE(ends("api"));
    const auto unstored = json({"observe", "--after", std::to_string(stored)}).at("events").as_array();
    CHECK(story_of(unstored) == Words{"state exited", "exited"});

    kill_runtime(*this);
    change_database(*this, "DROP TRIGGER full");
    const auto events = json({"observe", "--after", std::to_string(stored)}).at("events").as_array();
    REQUIRE(story_of(events) == Words{"gap", "restarted"});
    CHECK(events[0].at("after") == stored);
    CHECK(events[0].at("seq") == unstored.back().at("seq"));
    CHECK(events[1].at("seq") == stored + 3);
}

TEST_CASE_FIXTURE(World, "a number that was never given is a gap, and the stream goes on from the present") {
    const Talker reader(*this, test::muntin({"serve", "--after", "5000"}));
    CHECK(reader.await({{"type", "gap"}}).at("after") == 5000);
    start("api", "echo ready; exec cat");
    reader.await({{"type", "started"}});
    expect_error({"serve", "--after", "-1"}, ExitCode::bad_usage, "0 or more");
}

TEST_CASE_FIXTURE(World, "observe gives a bounded sample, and the state") {
    start("api", "echo ready; exec cat");
    start("web", "echo ready; exec cat");
    const auto latest = json({"observe", "api", "--events", "1"});
    CHECK(story_of(latest.at("events").as_array()) == Words{"action start"});
    CHECK(protocol::from_json<std::vector<protocol::SessionInfo>>(latest.at("sessions")) == std::vector{status("api")});
    const auto first = json({"observe", "--after", "0", "--events", "2"});
    CHECK(first.at("last") == 2);
    CHECK(numbered_from(1, first.at("events").as_array()));
    CHECK(json({"observe", "--timeout", "0.05"}).at("events").as_array().empty());
    CHECK(contains(run({"observe"}), "state='running'"));
    expect_error({"observe", "--events", "1001"}, ExitCode::bad_usage, "from 1 to 1000");

    const Talker waiting(*this, test::muntin({"observe", "--json", "--events", "1", "--timeout", "60", "--after",
                                              std::to_string(last_seq(*this))}));
    run({"stop", "web"});
    CHECK(story_of(waiting.await({}).at("events").as_array()) == Words{"action stop"});
}

TEST_CASE_FIXTURE(World, "a filed request opens and closes like any proposal") {
    const Talker reader(*this, test::muntin({"serve", "--after", "0"}));
    expect_error({"propose", "Deploy", "--timeout", "0"}, ExitCode::timed_out, "nobody answered");
    CHECK(reader.await({{"type", "proposal_closed"}}).at("proposal") ==
          reader.await({{"subject", "Deploy"}}).at("proposal"));
}

TEST_CASE_FIXTURE(World, "serve ends with the reader of its pipe, with no further event to write") {
    start("brief", "echo ready; exec cat");
    run({"stop", "brief"});
    const auto script = formatted("muntin serve --after {} | head -n 1", last_seq(*this) - 1);
    CHECK(contains(run_command({{"sh", "-c", script}, "", environment, {}, patience}).output, "exited"));
}

TEST_CASE_FIXTURE(World, "a reader that stalls is dropped, and told where to go on") {
    fill_journal(*this);
    const auto unread = make_pipe();
    const auto errors = make_pipe();
    std::optional<ExitStatus> ended;
    const Process server({test::muntin({"serve", "--after", "0", "--idle-timeout", "0.1"}),
                          environment,
                          {},
                          -1,
                          unread.write_end.number(),
                          errors.write_end.number()},
                         [&](ExitStatus status) { ended = status; });
    REQUIRE(eventually([&] { return ended.has_value(); }));
    CHECK(ended->code == static_cast<int>(ExitCode::timed_out));
    std::string said;
    Stream(Descriptor::copy_of(errors.read_end.number()), {[&](std::string_view bytes) { said += bytes; }})
        .read_pending();
    CHECK(contains(said, "go on with --after"));
}

TEST_CASE_FIXTURE(World, "a reader of server-sent events that stalls is dropped") {
    fill_journal(*this);
    const HttpServer server(*this, {"--idle-timeout", "0.5"});
    const auto socket = server.connect();
    write_all(socket.number(),
              "GET /v1/events?after=0 HTTP/1.1\r\nHost: localhost\r\n" + server.authorization + "\r\n\r\n");
    // Only a write finds out that the other side has closed without reading what it sent.
    CHECK(eventually([&] { return !write_all(socket.number(), " "); }));
    CHECK(server.get("/v1/list").status == 200);
}
