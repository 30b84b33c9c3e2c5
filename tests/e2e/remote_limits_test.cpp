#include "base/format.hpp"
#include "e2e/harness/two_machines.hpp"
#include "protocol/remote_link.hpp"
#include "support/locations.hpp"

#include <csignal>

using namespace muntin;
using namespace muntin::test;
using protocol::State;

TEST_CASE_FIXTURE(TwoMachines, "a remote that hangs holds up nothing here, is marked in time, and comes back") {
    start_agent("box/api");
    sshd.signal(SIGSTOP);
    start_agent("web");
    run({"send", "web", "--text", "hello", "--wait"});
    CHECK(list().size() == 2);
    expect_error({"wait", "box/api", "--timeout", "0"}, ExitCode::timed_out, "timed out; box");
    REQUIRE(lists("box/api", State::unreachable));
    CHECK(contains(attempt({"list"}).errors, "has not answered"));
    sshd.signal(SIGCONT);
    CHECK(lists("box/api", State::ready));
}

TEST_CASE_FIXTURE(TwoMachines,
                  "what a remote says is bounded, and cannot act on a terminal or pass for a local session") {
    const json::array command{test_file("mocks/hostile_relay").native(),
                              formatted("{}{}", protocol::relay_greeting, protocol::link_version())};
    configure(formatted(R"({{"remotes": {{"box": {{"ssh": "box", "command": {}}}}}}})", protocol::json_text(command)));
    start("mine", "echo ready; exec cat");
    const std::string attack = "\x1b]52;c;evil\a";
    auto session = to_json(protocol::SessionInfo{
        .name = "api",
        .id = status("mine").id,
        .state = State::blocked,
        .dialog = protocol::Proposal{.id = attack, .subject = AgentText(attack), .reason = attack}});
    const auto reply = [](std::string_view kind, const json::value& value) { return json::object{{kind, value}}; };
    json::object replies{{"watch", reply("event", json::object{{"sessions", json::array{session}}})},
                         {"status", reply("result", session)},
                         {"read", reply("result", json::object{{"text", "\x1b[31mred" + attack}})},
                         {"stop", reply("error", json::object{{"code", 0}, {"message", attack}})},
                         {"diff", "flood"}};
    box.scratch.write("replies.json", protocol::json_text(replies));
    // An attempt may have been made before there were replies.
    REQUIRE(eventually([&] { return attempt({"status", "box/api"}).exit_code == 0; }));

    for (const auto& words : {Words{"list"}, {"proposals"}, {"status", "box/api"}})
        CHECK(run(words).find_first_of("\x1b\a") == std::string::npos);
    CHECK(run({"read", "box/api", "--ansi"}) == "\x1b[31mred" + printable(attack));
    CHECK(status("box/api").id != status("mine").id);
    CHECK(status("box/api").dialog.value().subject == AgentText(attack));
    expect_error({"stop", "box/api"}, ExitCode::failed, "box: " + printable(attack));
    expect_error({"diff", "box/api"}, ExitCode::failed, "longer than 64 MiB");

    session.at("dialog").at("kind") = attack;
    replies["status"] = reply("result", session);
    box.scratch.write("replies.json", protocol::json_text(replies));
    expect_error({"status", "box/api"}, ExitCode::bad_usage, "is none of");

    session.at("dialog") = nullptr;
    session.at("name") = "../mine";
    replies["watch"] = reply("event", json::object{{"sessions", json::array{session}}});
    box.scratch.write("replies.json", protocol::json_text(replies));
    run({"runtime", "stop"});
    expect_error({"status", "box/api"}, ExitCode::failed, "a list that makes no sense");
    CHECK(shows("mine", "ready"));
}
