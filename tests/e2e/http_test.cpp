#include "base/format.hpp"
#include "e2e/harness/listening.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "protocol/operation.hpp"

#include <algorithm>

using namespace muntin;
using namespace muntin::test;

namespace {

// All that the server says to these bytes before it closes the connection.
std::string said_to(const HttpServer& server, const std::string& request) {
    std::string response;
    bool ended = false;
    Stream socket(server.connect(), {[&](std::string_view bytes) { response += bytes; }, [&] { ended = true; }});
    socket.write(request);
    CHECK(eventually([&] { return ended; }));
    return response;
}

json::value last_action(const World& world) {
    auto entries = world.json({"audit"}).as_array();
    return *std::find_if(entries.rbegin(), entries.rend(),
                         [](const auto& each) { return each.at("type") == "action"; });
}

} // namespace

TEST_CASE_FIXTURE(World, "every HTTP call needs the token, a loopback Host and no Origin") {
    HttpServer server(*this);
    using std::filesystem::perms;
    CHECK(std::filesystem::status(server.token_file).permissions() == (perms::owner_read | perms::owner_write));
    CHECK(server.get("/v1/list").status == 200);
    CHECK(server.get("/v1/list", {"-H", "Host: localhost:9"}).status == 200);
    for (const auto* header : {"Host: example.com", "Host: localhost.example.com", "Host: 127.0.0.1:80@example.com",
                               "Host:", "Origin: null", "Origin: http://127.0.0.1"})
        CHECK(server.get("/v1/list", {"-H", header}).status == 403);

    const auto right = server.authorization;
    for (const auto& wrong :
         Words{"Authorization:", "Authorization: Bearer", right + '0', right.substr(0, right.size() - 1) + 'x'}) {
        server.authorization = wrong;
        for (const auto* route : {"/v1/list", "/v1/events", "/v1/openapi.json", "/nothing"})
            CHECK(server.get(route).status == 401);
    }
    CHECK(HttpServer(*this).authorization == right);
    CHECK(HttpServer(*this, {"--access", "drive"}).authorization != right);

    std::filesystem::permissions(server.token_file, perms::others_read, std::filesystem::perm_options::add);
    expect_error({"serve", "--http", "0"}, ExitCode::failed, "open to other users");
}

TEST_CASE_FIXTURE(World, "serve listens on loopback or not at all") {
    expect_error({"serve", "--http", "0.0.0.0:0"}, ExitCode::bad_usage, "loopback only");
    expect_error({"serve", "--http", "127.0.0.1:70000"}, ExitCode::bad_usage, "not an address");
    expect_error({"serve", "--http", "0", "--access", "root"}, ExitCode::bad_usage, "read, drive, operator");
    const HttpServer server(*this);
    expect_error({"serve", "--http", server.url.substr(server.url.rfind('/') + 1)}, ExitCode::failed, "in use");
}

TEST_CASE_FIXTURE(World, "each level reaches exactly its own operations of the table, and describes those") {
    using protocol::Access;
    for (const auto& [level, name] :
         {std::pair{Access::read, "read"}, {Access::drive, "drive"}, {Access::operate, "operator"}}) {
        const HttpServer server(*this, level == Access::read ? Words() : Words{"--access", name});
        const auto paths = server.get("/v1/openapi.json").body.at("paths").as_object();
        CHECK(paths.contains("/v1/new") == (level != Access::read));
        for (const auto& operation : protocol::operations()) {
            const auto route = formatted("/v1/{}", operation.name);
            const int expected = operation.help.empty() ? 404 : operation.access > level ? 403 : 400;
            const auto request =
                formatted("POST {}?unheard_of HTTP/1.1\r\nHost: localhost\r\n{}\r\n\r\n", route, server.authorization);
            INFO(route);
            CHECK(said_to(server, request).starts_with(formatted("HTTP/1.1 {}", expected)));
            CHECK(paths.contains(route) == (expected == 400));
        }
    }
}

TEST_CASE_FIXTURE(World, "a refusal for want of access is on record, but repeating it cannot fill the record") {
    const HttpServer server(*this);
    for (int count = 0; count < 3; ++count)
        CHECK(server.post("/v1/approve?target=api", "").status == 403);
    CHECK(server.post("/v1/stop?target=api", "", {"-H", "Origin: null"}).status == 403);
    const auto record = json({"audit"}).as_array();
    REQUIRE(record.size() == 1);
    CHECK(record[0].at("actor") == "http");
    CHECK(record[0].at("action") == "approve");
    CHECK(record[0].at("outcome") == "refused");
}

TEST_CASE_FIXTURE(MockAgents, "an agent is started, prompted, awaited and answered over HTTP, and the record says so") {
    const HttpServer server(*this, {"--access", "operator"});
    CHECK(server.post("/v1/new", R"({"name": "api", "command": ["mock"]})").body.at("name") == "api");
    CHECK(server.get("/v1/wait?target=api&state=ready&timeout=20").body.at("result") == "reached");
    CHECK(server.get("/v1/status?target=api").body == json({"status", "api"}));
    CHECK(server.post("/v1/send", R"({"target": "api", "text": "ask make", "id": "one"})").status == 200);
    CHECK(last_action(*this).at("actor") == "http");
    CHECK(server.post("/v1/wait", R"({"target": "api", "id": "one"})").body.at("result") == "blocked");

    const auto refused = server.post("/v1/send", R"({"target": "api", "text": "yes"})");
    CHECK(refused.status == 409);
    CHECK(contains(refused.message(), "dialog"));
    CHECK(server.get("/v1/approve?target=api").status == 405);
    CHECK(logged("api", "answer").empty());
    CHECK(server.post("/v1/approve?target=api", "").body.at("outcome") == "delivered");
    CHECK(server.get("/v1/wait?target=api&state=exited&timeout=0.01").status == 504);
    CHECK(server.get("/v1/status?target=nobody").status == 404);
    CHECK(server.post("/v1/stop?target=api", "").body.at("state") == "exited");
    CHECK(server.post("/v1/resume?target=api", "").body.at("state") != "exited");
}

TEST_CASE_FIXTURE(MockAgents, "a caller that may only drive gets no more through a session that it starts or resumes") {
    start_agent("api");
    const auto proposal = ask("api", {"rm -rf build"});
    const std::string script = "test -e go && muntin approve api; echo status $?; echo ready";
    start("users", script);
    REQUIRE(ends("users"));
    scratch.write("go", "");

    const HttpServer server(*this, {"--access", "drive"});
    const json::object wish{{"name", "own"}, {"command", json::array{"sh", "-c", script}}};
    CHECK(server.post("/v1/new", protocol::json_text(wish)).status == 200);
    CHECK(shows("own", "status 3"));
    CHECK(server.post("/v1/resume?target=users", "").status == 200);
    CHECK(shows("users", "status 3"));
    CHECK(status("api").dialog == proposal);

    server.post("/v1/new",
                R"({"name": "nested", "command": ["muntin", "serve", "--http", "0", "--access", "operator"]})");
    REQUIRE(ends("nested"));
    CHECK(status("nested").exit_code == static_cast<int>(ExitCode::refused));
}

TEST_CASE_FIXTURE(MockAgents, "a caller that may only drive gets no more through a program that outlives its session") {
    start_agent("api");
    const auto proposal = ask("api", {"rm -rf build"});
    const HttpServer server(*this, {"--access", "drive"});
    // Only a daemon outlives `remove`.
    scratch.write("daemon", R"(echo >detached; read -r _ <go
        muntin approve api; echo $? >codes; muntin serve --http 0 --access operator; echo $? >>codes)");
    scratch.write("linger", R"(mkfifo go detached
        python3 -c 'import os; os.setsid(); os.execlp("sh", "sh", "daemon")' >log 2>&1 &
        read -r _ <detached)");
    server.post("/v1/new", R"({"name": "parent", "command": ["sh", "linger"]})");
    REQUIRE(ends("parent"));
    server.post("/v1/remove?target=parent", "");
    run_command({{"sh", "-c", "echo >go"}, "", environment, scratch.path(), patience});
    CHECK(eventually([&] { return file("codes") == "3\n3\n"; }));
    CHECK(status("api").dialog == proposal);
}

TEST_CASE_FIXTURE(World, "what is meant for muntin's own clients, or for a terminal, cannot be given over HTTP") {
    const HttpServer server(*this, {"--access", "operator"});
    for (const auto& [route, body] : {std::pair{"list", R"({"servers": []})"},
                                      {"status", R"({"target": {"id": "%1", "server": {}}})"},
                                      {"answer", R"({"target": "api", "replies": []})"},
                                      {"propose", R"({"title": "Deploy", "file": "notes", "timeout": 0})"},
                                      {"new", R"({"stdin": true})"},
                                      {"new", R"({"source": "notes"})"},
                                      {"new", R"({"attach": true})"},
                                      {"new", R"({"command": ["true\u0000x"]})"}})
        CHECK(server.post(formatted("/v1/{}", route), body).status == 400);
    CHECK(list().empty());
}

TEST_CASE_FIXTURE(World, "a wait ends with the HTTP client that asked for it") {
    const HttpServer server(*this, {"--access", "drive"});
    std::optional<Talker> client(std::in_place, *this, server.curl("/v1/propose?title=Deploy", {"-X", "POST"}));
    REQUIRE(eventually([&] { return json({"proposals"}).as_array().size() == 1; }));
    client.reset();
    CHECK(eventually([&] { return json({"proposals"}).as_array().empty(); }));
}

TEST_CASE_FIXTURE(World, "server-sent events go on from Last-Event-ID") {
    const HttpServer server(*this);
    const Talker live(*this, server.curl("/v1/events"));
    REQUIRE(eventually([&] { return live.output() == "id: 0\n\n"; }));
    start("api", "echo ready; exec cat");
    run({"remove", "api"});
    const auto removed = live.await({{"type", "removed"}});
    CHECK(contains(live.output(), "id: 2\ndata: {\"seq\":2,"));

    const Talker resumed(*this, server.curl("/v1/events?after=0", {"-H", "Last-Event-ID: 2"}));
    CHECK(resumed.await({{"type", "removed"}}) == removed);
    CHECK(numbered_from(3, resumed.heard()));
    CHECK(server.get("/v1/events?session=nobody").status == 404);
    CHECK(server.get("/v1/events", {"-H", "Last-Event-ID: x"}).status == 400);
}

TEST_CASE_FIXTURE(World, "a malformed, huge or deep HTTP request gets an error, and the server keeps serving") {
    start("api", "echo ready; exec cat");
    const auto runtime = runtime_pid();
    const HttpServer server(*this);
    for (const auto& body : Words{"{", "[]", "\xff", std::string(100000, '['), R"({"target": 7})", "{}"})
        CHECK(server.post("/v1/status", body).status == 400);
    for (const auto* query : {"target=%zz", "target=%ff", "target=a&target=b", "target=api&history=maybe"})
        CHECK(server.get(formatted("/v1/read?{}", query)).status == 400);
    const std::string huge(5 << 20, ' ');
    CHECK(server.post("/v1/list", huge).status == 413);
    CHECK(server.post("/v1/list", huge, {"-H", "Expect:"}).status == 413);
    CHECK(server.post("/v1/list", huge, {"-H", "Transfer-Encoding: chunked"}).status == 413);
    CHECK(server.post("/v1/list", huge.substr(2 << 20) + "{}", {"-H", "Transfer-Encoding: chunked"}).status == 200);
    CHECK(server.get("/v1/list", {"-H", "Padding: " + std::string(20000, 'x')}).status == 431);
    CHECK(said_to(server, "\x16\x03\x01 nonsense\r\n\r\n").starts_with("HTTP/1.1 400"));
    CHECK(said_to(server, "GET /" + std::string(1 << 20, 'a')).starts_with("HTTP/1.1 431"));

    const auto head = "GET /v1/list HTTP/1.1\r\nHost: localhost\r\n" + server.authorization + "\r\n";
    const auto both = said_to(server, head + "\r\n" + head + "Connection: close\r\n\r\n");
    CHECK(both.starts_with("HTTP/1.1 200"));
    CHECK(both.rfind("HTTP/1.1 200") > 0);
    CHECK(runtime_pid() == runtime);
}

TEST_CASE_FIXTURE(World, "connections that say nothing are closed, and meanwhile keep nobody out") {
    const HttpServer impatient(*this, {"--idle-timeout", "0.3"});
    CHECK(said_to(impatient, "").empty());
    CHECK_FALSE(contains(said_to(impatient, "GET /v1/list HTTP/1.1\r\nHo"), "200"));

    const HttpServer server(*this, {"--idle-timeout", "600"});
    std::vector<Descriptor> silent(300);
    std::ranges::generate(silent, [&] { return server.connect(); });
    CHECK(server.get("/v1/list").status == 200);
}
