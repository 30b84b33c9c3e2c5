#include "base/format.hpp"
#include "base/sqlite.hpp"
#include "e2e/harness/faults.hpp"
#include "e2e/harness/reviewed_task.hpp"
#include "protocol/wire.hpp"
#include "support/locations.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <set>

// What is left on disk in database format 2, and the host messages that data/version-1 lacks. If one of these fails,
// it is the code that must change. The last case made the files.
using namespace muntin;
using namespace muntin::protocol;
using namespace muntin::test;
namespace fs = std::filesystem;

namespace {

// It stands in the files for the home in which they were made.
constexpr const char* stored_home = "/home/dev";

Path second_fixture(const Path& name) {
    return test_file("data/version-2" / name);
}

Words selected(const Path& state, const std::string& query) {
    sql::Database database(state / "state.db", sql::Database::Mode::read_write);
    Words texts;
    for (auto rows = database.query(query); rows.next();)
        texts.push_back(rows.text(0));
    return texts;
}

Words stored_columns(const Path& state) {
    return selected(state, "SELECT tables.name || '.' || columns.name FROM sqlite_master AS tables, "
                           "pragma_table_info(tables.name) AS columns ORDER BY 1");
}

// Vacuuming leaves no trace of the old home in the file.
void change_home(const Path& state, const std::string& from, const std::string& to) {
    std::string script;
    for (const auto& column : stored_columns(state)) {
        const auto parts = split(column, '.');
        script += formatted(R"(UPDATE {0} SET "{1}" = replace("{1}", '{2}', '{3}') WHERE instr("{1}", '{2}');)",
                            parts[0], parts[1], from, to);
    }
    sql::Database(state / "state.db", sql::Database::Mode::read_write).run_script(script + "VACUUM");
    for (const auto& copy : fs::directory_iterator(state / "hosts")) {
        if (copy.path().extension() == ".record")
            write_file(copy, boost::replace_all_copy(read_file(copy), from, to));
    }
}

Path closed_state(const World& world) {
    world.run({"list"});
    world.run({"runtime", "stop"});
    REQUIRE(eventually([&] { return processes_with(world, "serve-runtime").empty(); }));
    return world.path("muntin/state");
}

std::vector<FromHost> rare_answers() {
    using enum vt::Notice::Kind;
    return {StartFailed{"no such program"},
            ModesChanged(),
            vt::Notice{notification, "done"},
            vt::Notice{clipboard, "YQ=="},
            vt::Notice{status_report, "state=idle"},
            Typed::screen_changed,
            Typed::somebody_typed,
            Typed::not_reading,
            Typed::not_running,
            Ended{{}, true}};
}

struct StoredFleet : MockAgents {
    StoredFleet() {
        make_project(*this, "app");
        shell("cd app; seq -f 'line %g' 30 >a.txt; git add .; git commit -q --amend -m first;"
              "git worktree add -q -b fix ../app.worktrees/fix");
        protocol::Home::from(environment).prepare();
        fs::copy(second_fixture("fleet"), state, fs::copy_options::recursive);
        change_home(state, stored_home, scratch.path());
    }

    void check_sessions() const {
        std::set<std::string> sessions;
        for (const auto& session : list({"--all"}))
            sessions.insert(session.name + ' ' + session.condition() + (session.archived ? " archived" : ""));
        CHECK(sessions == std::set<std::string>{"api cut off by a restart", "done failed (exit 3) archived",
                                                "job cut off by a restart"});
        CHECK(status("api").agent == "mock");
        CHECK(status("api").worktree.value().branch == "fix");
        CHECK(contains(run({"read", "done", "--history"}), "last words"));
    }

    Path state = path("muntin/state");
};

} // namespace

TEST_CASE_FIXTURE(StoredFleet, "a database of format 2 gives back all that it holds") {
    check_sessions();
    CHECK(contains(run({"audit", "--session", "api", "--since", "99999d"}), "make test"));
    CHECK(contains(run({"observe", "done", "--json"}), R"("previous":"first-name")"));
    CHECK(contains(run({"send", "api", "--text", "ask make test", "--id", "asked"}), "delivered"));
    CHECK(run({"withdraw", "api", "--id", "held"}) == "next\n");
    CHECK(run({"withdraw", "job"}) == "work\n");
    run({"editor-helper", "--session", "api", scratch.write("edited", "")});
    CHECK(file("edited") == "staged words");
    CHECK(contains(run({"comments", "api"}), "1  a.txt:10-11\n    Join these\n"));
    CHECK(contains(run({"yolo", "status"}), "elsewhere"));
    CHECK_FALSE(exists(state / "damaged"));
    CHECK(stored_columns(closed_state(*this)) == stored_columns(closed_state(World())));
}

TEST_CASE_FIXTURE(StoredFleet, "a record of format 2 loses no field when it is saved again") {
    const auto fields = [&] {
        return selected(state, "SELECT sessions.id || fullkey || iif(json_extract(record, '$.life.archived') AND "
                               "fullkey != '$.name', '=' || quote(atom), '') FROM sessions, json_tree(record)");
    };
    const auto before = fields();
    REQUIRE(before.size() > 100);
    for (const std::string name : {"api", "done", "job"})
        run({"rename", name, name + "-2"});
    closed_state(*this);
    const auto saved = fields();
    for (const auto& field : before)
        CHECK_MESSAGE(std::ranges::count(saved, field) == 1, field);
}

TEST_CASE_FIXTURE(StoredFleet, "record copies of format 2 do for a lost database") {
    fs::remove(state / "state.db");
    check_sessions();
}

TEST_CASE("the host messages that an ordinary run lacks keep their bytes") {
    const auto stored = read_file(second_fixture("from-host.bin"));
    std::string_view rest = stored;
    for (const auto& answer : rare_answers()) {
        const auto bytes = wire_bytes(answer);
        REQUIRE(rest.starts_with(bytes));
        FromHost decoded_answer;
        REQUIRE(decode(bytes, decoded_answer));
        CHECK(wire_bytes(decoded_answer) == bytes);
        rest.remove_prefix(bytes.size());
    }
    CHECK(rest.empty());
    CHECK(read_file(second_fixture("to-host.bin")) == wire_bytes(ToHost(Stop())));
}

// build/e2e_tests --no-skip --test-case='record version 2'
TEST_CASE_FIXTURE(ReviewedTask, "record version 2" * doctest::skip()) {
    run({"new", "first-name", "--", "sh", "-c", "echo last words; seq 50; exit 3"});
    REQUIRE(ends("first-name"));
    run({"rename", "first-name", "done"});
    run({"archive", "done"});
    attempt({"send", "api", "--text", "ask make test", "--id", "asked", "--wait"});
    run({"approve", "api", "--for-session"});
    run({"send", "api", "--text", "hang"});
    REQUIRE(reaches("api", State::busy));
    run({"send", "api", "--text", "next", "--id", "held"});
    run({"prepare-prompt", "api", "--text", "staged words"});
    run({"comment", "api", "a.txt:10-11", "Join these"});
    fs::create_directory(path("elsewhere"));
    run({"yolo", "start", "--workspace", "elsewhere"});
    configure(R"({"max_live": 1})");
    run({"new", "job", "--text", "work", "--", "mock"});

    const auto state = closed_state(*this);
    const auto fleet = second_fixture("fleet");
    fs::remove_all(fleet);
    fs::create_directories(fleet / "hosts");
    fs::copy(state / "state.db", fleet);
    for (const auto& kept : fs::directory_iterator(state / "hosts")) {
        if (kept.path().extension() == ".record" || kept.path().extension() == ".screen")
            fs::copy(kept, fleet / "hosts");
    }
    change_home(fleet, scratch.path(), stored_home);

    std::string answers;
    for (const auto& answer : rare_answers())
        encode(answer, answers);
    write_file(second_fixture("from-host.bin"), answers);
    write_file(second_fixture("to-host.bin"), wire_bytes(ToHost(Stop())));
}
