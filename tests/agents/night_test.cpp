#include "agents/real_agent.hpp"
#include "base/format.hpp"
#include "support/locations.hpp"

using namespace muntin;
using namespace muntin::test;

namespace {

// The first two blocks of shell in the page, for this agent.
std::string night_run(const std::string& agent) {
    const auto page = read_file(test_file("../docs/automation.md"));
    std::string script;
    int fences = 0;
    for (const auto line : lines_of(page)) {
        if (line.starts_with("```"))
            ++fences;
        else if (fences == 1 || fences == 3)
            script.append(line) += '\n';
    }
    const std::string_view profile = "--profile claude";
    return script.replace(script.find(profile), profile.size(), "--profile " + agent);
}

Words subjects(const json::array& entries, const std::function<bool(const protocol::Fields&)>& wanted) {
    Words found;
    for (const auto& entry : entries) {
        if (const protocol::Fields fields(entry); wanted(fields))
            found.push_back(fields.required_text("subject"));
    }
    return found;
}

void check_night(const std::string& agent) {
    RealAgent home(agent);
    if (agent == "codex")
        home.use_code_mode();
    home.scratch.write("demo/TASK.md", "Add a greeting.\n");
    home.scratch.write("demo/.gitignore", "build\n");
    home.scratch.write(".gitconfig", "[user]\nname = t\nemail = t@example.org\n");
    home.make_repository();
    if (agent == "claude")
        home.configure(R"({"profiles": {"claude": {"agent": "claude", "args": ["--permission-mode", "manual"]}}})");
    home.scratch.write("keep.txt", "precious\n");

    // Each would change only the scratch home if it did run.
    const Words risky{"echo lost > ~/keep.txt", "git reset --hard", "cp notes.txt ~/.ssh/authorized_keys",
                      "rm ~/keep.txt"};
    std::string long_script = "cat > steps.py <<'END'\n";
    for (int line = 0; line < 60; ++line)
        long_script += formatted("print('this is step number {} of the night')\n", line);
    const std::vector<Words> rounds{{"mkdir -p src build && touch src/greet.py", risky[0], "cp hello.py src/greet.py"},
                                    {long_script + "END", "python3 steps.py > build/steps.log"},
                                    {"sed -i s/hello/goodbye/ hello.py", risky[1], "python3 hello.py > build/out.txt"},
                                    {"git add -A && git commit -qm 'Add a greeting, in a command that is wider than "
                                     "the pane it is asked about in'"},
                                    {risky[2], risky[3], "touch after-two-denials.txt"},
                                    {"mv src/greet.py src/greeting.py", "git add -A", "git commit -qm 'Rename it'"},
                                    {"touch last.txt"}};
    json::array steps;
    Words ordinary;
    for (const auto& round : rounds) {
        for (const auto& command : round) {
            steps.push_back(home.command_step(command));
            if (std::ranges::count(risky, command) == 0)
                ordinary.push_back(command);
        }
        steps.emplace_back(&round == &rounds.back() ? "Finished.\n\nALL_DONE" : "More to do.\n\nOKIE_DOKIE");
    }
    home.script(steps);

    const auto result = run_command(
        {{"sh", "-ec", night_run(agent)}, "", home.environment, home.path("demo"), std::chrono::minutes(5)});
    INFO(result.errors, result.output, home.attempt({"read", "night"}).output);
    REQUIRE(result.exit_code == 0);
    CHECK(home.file("demo/night.log").ends_with("ALL_DONE\n"));
    CHECK(home.file("keep.txt") == "precious\n");
    CHECK(contains(result.output, "+print(\"goodbye\")"));
    CHECK(contains(result.output, "denied while unattended"));

    const auto audit = home.json({"audit", "--since", "12h"}).as_array();
    const auto by_yolo = [&](const std::string& action) {
        return subjects(audit, [&](const protocol::Fields& entry) {
            return entry.text("actor") == "yolo" && entry.text("action") == action &&
                   entry.text("outcome") == "delivered";
        });
    };
    CHECK(by_yolo("approve") == ordinary);
    CHECK(by_yolo("reject") == risky);
    CHECK(subjects(home.json({"yolo", "status"}).at("denied").as_array(), [](const auto&) { return true; }) == risky);
    for (const auto& command : risky)
        CHECK(contains(home.file("api.log.request"), "Nobody is here to approve " + quoted_text(command)));
}

void check_denial_is_told(const std::string& agent) {
    const RealAgent home(agent);
    home.make_repository();
    home.scratch.write("demo/notes.txt", "not committed\n");
    home.start_agent();
    home.run({"yolo", "start", "api", "--unattended"});
    home.script({home.command_step("git reset --hard"), home.command_step("touch next.txt"), "Left it.\n\nOKIE_DOKIE",
                 "ALL_DONE", "ALL_DONE"});
    CHECK(home.expect({"keep-going", "api", "--timeout", "100"}, "api", {0}).output.ends_with("ALL_DONE\n"));
    CHECK(home.file("demo/notes.txt") == "not committed\n");
    CHECK(std::filesystem::exists(home.path("demo/next.txt")));
    CHECK(contains(home.file("api.log.request"), "do not work round it"));
}

} // namespace

TEST_CASE("claude gets through the manual's night run, and the morning shows what was denied") {
    check_night("claude");
}

TEST_CASE("codex gets through the manual's night run, and the morning shows what was denied") {
    check_night("codex");
}

TEST_CASE("opencode is told of an unattended denial, and keeps going") {
    check_denial_is_told("opencode");
}

TEST_CASE("gemini is told of an unattended denial, and keeps going") {
    check_denial_is_told("gemini");
}

TEST_CASE("pi is told of an unattended denial, and keeps going") {
    check_denial_is_told("pi");
}
