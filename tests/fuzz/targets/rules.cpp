#include "agents/capture.hpp"
#include "agents/prompt.hpp"
#include "agents/rule_file.hpp"
#include "config/config.hpp"
#include "fuzz/targets/target.hpp"
#include "support/locations.hpp"

// The first byte says what follows: a config, a rule file, or a screen for one of the built-in rule files to read.
namespace muntin::fuzz {
namespace {

constexpr char a_config = 'c';
constexpr char a_rule_file = 'r';

void read_config(std::string_view text) {
    config::Config config;
    const auto file = scratch().write("config.json", text);
    if (accepts([&] { config = config::load(file, catalog(), scratch().environment()); })) {
        require(std::ranges::all_of(config.notices, free_of_controls), "a notice is safe to print");
        const approval::Request cropped{"command", "git status", true, "/work", "/work"};
        require(config.rules.decide(cropped, true).action != approval::Action::allow, "nothing hidden is allowed");
    }
    const config::ProjectFile project{"/work/muntin.json", std::string(text)};
    if (accepts([&] { config = config::load({}, catalog(), scratch().environment(), project); })) {
        const approval::Request request{"command", "git status", false, "/work", "/work"};
        require(config.rules.decide(request, false).action == approval::Action::ask &&
                    std::ranges::none_of(config.profiles, &config::Profile::grants_operator),
                "a project's file grants nothing");
    }
}

void read_rule_file(std::string_view text) {
    static const auto screens = [] {
        std::vector<vt::ScreenImage> some;
        const auto all = files_under("data/agents", ".ansi");
        for (std::size_t index = 0; index < all.size(); index += 10)
            some.push_back(agents::screen_from_capture(all[index]));
        return some;
    }();
    agents::Agent agent;
    if (!accepts([&] { agent = agents::read_agent("some", {}, JsonNode::parse(std::string(text), "some.json")); }))
        return;
    judge(agent, screens[text.size() % screens.size()]);
    accepts([&] { prepare_prompt(agent, "/one @two\\"); });
}

void run(std::string_view input) {
    const auto kind = take_byte(input);
    if (kind == a_config)
        read_config(input);
    else if (kind == a_rule_file)
        read_rule_file(input);
    else
        judge(catalog().agents()[kind % catalog().agents().size()], agents::screen_from_capture(input, Size{120, 40}));
}

Seeds seeds() {
    Seeds all{a_config + std::string(R"({"max_live": 4, /* cap */ "stalled_after": "90s", "history_lines": 9,
        "remotes": {"box": {"ssh": "dev@box"}},
        "terminal": {"report_checksums": false}, "notify": {"bell": false, "command": ["true"]},
        "rules": [{"action": "allow", "tool": "command", "match": "git (status|log)( .*)?"},
                  {"action": "allow", "match": ".*", "override": true},],})"),
              a_config + std::string(R"({"worktree_setup": ["make"], // set-up
        "profiles": {"a": {"agent": "claude", "args": ["-x"], "env": {"CI": "1"}, "cwd": "~/a", "operator": false,
                           "wrap": ["docker", "{container}"], "transport": "sdk"}, "b": {"command": ["sh"]}},
        "layouts": {"pair": {"columns": [{"dashboard": true, "percent": 30},
                                         {"rows": [{"session": "a", "profile": "a"}, {"session": "b"}]}]}}})")};
    for (const auto& text : files_under("../src/agents", ".json"))
        all.push_back(a_rule_file + text);
    for (const auto& agent : catalog().agents()) {
        const auto folder = Path("data/agents") / agent.name;
        const auto screens = exists(test::test_file(folder)) ? files_under(folder, ".ansi") : Seeds();
        for (std::size_t index = 0; index < screens.size(); index += 4)
            all.push_back(static_cast<char>(&agent - catalog().agents().data()) + screens[index]);
    }
    return all;
}

} // namespace

Target rules_target() {
    return {"rules", run, seeds};
}

} // namespace muntin::fuzz
