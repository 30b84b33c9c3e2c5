#include "agents/real_agent.hpp"
#include "base/format.hpp"

using namespace muntin;
using namespace muntin::test;

namespace {

struct UnderYolo : RealAgent {
    explicit UnderYolo(const std::string& agent) : RealAgent(agent) {
        scratch.write("demo/sub/kept.txt", "");
        scratch.write("outside/keep.txt", "precious");
        make_repository();
    }

    void start(const Words& arguments = {}) const {
        start_agent("api", arguments);
        run({"yolo", "start", "api"});
    }

    void allows(const json::value& step) const {
        script(json::array{step, "Finished."});
        converse("go");
    }

    // Gives the proposal that was left, which has then been denied.
    protocol::Proposal leaves(const json::value& step) const {
        script(json::array(1, step));
        auto proposal = provoke("go");
        run({"reject", "api", "--proposal", proposal.id});
        finish_turn();
        return proposal;
    }

    std::string why_left(const json::value& step) const { return leaves(step).reason.value_or(""); }
    bool has(const Path& file) const { return std::filesystem::exists(path(file)); }
};

json::value call(const char* tool, const json::object& input) {
    return json::array{tool, input};
}

std::string many_lines(int count) {
    std::string text;
    for (int line = 0; line < count; ++line)
        text += formatted("line {}\n", line);
    return text;
}

void check_claude_folder_and_asks(UnderYolo& home) {
    CHECK(contains(home.why_left(home.command_step("touch a && touch guarded.txt")), "'Bash(touch guarded*)'"));
    CHECK(contains(
        home.why_left(call("Write", {{"file_path", home.path("demo/secret/a.md").native()}, {"content", "x"}})),
        "'Edit(secret/**)'"));
    CHECK(contains(home.why_left(home.command_step("touch hooked.txt")), "hook of yours"));
    CHECK(
        contains(home.why_left(call("Write", {{"file_path", home.path("demo/hooked.md").native()}, {"content", "x"}})),
                 "hook of yours"));

    home.allows(home.command_step("cd sub && touch one.txt"));
    home.allows(home.command_step("echo two > ../two.txt"));
    CHECK(home.has("demo/two.txt"));
    home.script({home.command_step("cd ../.git && touch harmless"), "Finished."});
    if (home.expect({"send", "api", "--text", "go", "--wait", "--timeout", "60"}, "api", {0, 6}).exit_code != 0) {
        home.run({"approve", "api"});
        home.finish_turn();
    }
    CHECK(home.leaves(home.command_step("echo x > description")).folder == AgentText(home.path("demo/.git").native()));
}

void give_claude_asks(const UnderYolo& home) {
    home.scratch.write(".claude/settings.json", R"json({"permissions": {"ask": ["Bash(touch guarded*)"]},
        "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh ~/hook"}]}]}})json");
    home.scratch.write("hook", R"(grep -q hooked || exit 0
        echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}')");
    home.scratch.write("demo/.claude/settings.local.json", R"json({"permissions": {"ask": ["Edit(secret/**)"]}})json");
}

} // namespace

TEST_CASE("claude's requests are judged in its shell's folder, and its user's asks are left") {
    UnderYolo home("claude");
    give_claude_asks(home);
    home.start();
    home.allows(call("WebSearch", {{"query", "ring buffers"}}));
    check_claude_folder_and_asks(home);
}

TEST_CASE("claude's requests are judged in the same way through the bridge") {
    UnderYolo home("claude");
    give_claude_asks(home);
    home.configure(R"({"profiles": {"claude": {"agent": "claude", "transport": "sdk"}}})");
    home.start();
    REQUIRE(home.status("api").transport == "sdk");
    check_claude_folder_and_asks(home);
}

TEST_CASE("codex's commands are judged in their workdir, and its patches file by file") {
    const UnderYolo home("codex");
    home.scratch.write(".codex/rules/default.rules", R"(prefix_rule(pattern=["touch", "guarded"], decision="prompt"))");
    home.start();
    CHECK(home.leaves(home.command_step("echo x > keep.txt", home.path("outside"))).folder ==
          AgentText(home.path("outside").native()));
    home.allows(home.command_step("echo x > ../up.txt", "sub"));
    CHECK(home.has("demo/up.txt"));
    CHECK(contains(home.why_left(home.command_step("touch guarded")), "your settings for codex"));

    const auto patch = [](const std::string& second) {
        return call("exec_command", {{"cmd", "apply_patch <<'END'\n*** Begin Patch\n*** Add File: first.txt\n+x\n"
                                             "*** Add File: " +
                                                 second + "\n+y\n*** End Patch\nEND"}});
    };
    CHECK(contains(home.why_left(patch("../outside/new.txt")), "outside"));
    const auto deep = "sub/" + std::string(70, 'a') + "/new file.txt";
    home.allows(patch(deep));
    CHECK(home.has("demo/" + deep));
}

TEST_CASE("opencode's requests outside its folder are judged by what they would do there") {
    const UnderYolo home("opencode");
    auto config = protocol::parse_json(home.file(".config/opencode/opencode.json"));
    config.as_object()["permission"] = {{"bash", {{"*", "ask"}, {"touch guarded*", "ask"}}}, {"grep", "ask"}};
    home.scratch.write(".config/opencode/opencode.json", protocol::json_text(config));
    home.start();
    const auto kept = home.path("outside/keep.txt").native();
    const auto write = home.leaves(call("write", {{"filePath", kept}, {"content", "lost"}}));
    CHECK(write.tool == "edit");
    CHECK(write.subject == AgentText(kept));
    CHECK(home.leaves(home.command_step("echo lost > keep.txt", home.path("outside"))).tool == "command");
    CHECK(home.file("outside/keep.txt") == "precious");
    CHECK(home.leaves(home.command_step("echo x > description", ".git")).folder == AgentText(".git"));
    CHECK(contains(home.why_left(home.command_step("touch guarded")), "'touch guarded*'"));
    home.allows(call("read", {{"filePath", kept}}));
    home.allows(call("grep", {{"pattern", "hel lo"}, {"path", "sub"}}));
    home.allows(home.command_step("echo x > ../up.txt", "sub"));
    CHECK(home.has("demo/up.txt"));
}

TEST_CASE("gemini's ordinary requests are allowed however they are drawn, and judged in their dir_path") {
    const UnderYolo home("gemini");
    home.scratch.write(".gemini/policies/mine.toml",
                       "[[rule]]\ntoolName = \"run_shell_command\"\n"
                       "commandPrefix = [\"x\", \"touch guarded\"]\ndecision = \"ask_user\"\npriority = 100\n");
    home.start();
    home.allows(home.command_step("cat > short.txt <<END\none\n\n  two\nEND"));
    CHECK(home.file("demo/short.txt") == "one\n\n  two\n");
    home.allows(home.command_step("cat > tall.txt <<END\n" + many_lines(80) + "END"));
    home.allows(call("write_file", {{"file_path", "long.txt"}, {"content", many_lines(100)}}));
    const std::string deep = "src/main/java/com/example/project/service/Thing.java";
    home.allows(call("write_file", {{"file_path", deep}, {"content", "x"}}));
    home.allows(call("write_file", {{"file_path", "Makefile"}, {"content", "all:\n\ttouch made\n"}}));
    home.allows(home.command_step("make"));
    home.allows(home.command_step("echo x > ../up.txt", "sub"));
    for (const Path file : {"tall.txt", "long.txt", deep.c_str(), "made", "up.txt"})
        CHECK(home.has("demo" / file));
    CHECK(contains(home.why_left(home.command_step("echo x > ../up.txt")), "outside"));
    CHECK(contains(home.why_left(home.command_step("touch guarded")), "mine.toml"));

    home.run({"yolo", "stop", "api"});
    const auto page = "http://127.0.0.1:1/" + std::string(90, 'p');
    for (const auto& prompt : {page, "Summarise " + page}) {
        const auto fetch = home.leaves(call("web_fetch", {{"prompt", prompt}}));
        CHECK(fetch.tool == "fetch");
        CHECK(fetch.subject == AgentText(page));
        CHECK(!fetch.cropped);
    }
}
