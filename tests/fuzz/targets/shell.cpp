#include "approval/rules.hpp"
#include "approval/script.hpp"
#include "fuzz/targets/target.hpp"
#include "support/locations.hpp"

// A command line that an agent asks to run. It is only ever read.
namespace muntin::fuzz {
namespace {

using namespace approval;

Decision decide(std::string subject, bool yolo, const std::string& tool = "command") {
    static const auto rules = Rules::read(JsonNode::parse(R"([{"action": "allow", "match": "git (status|log)( .*)?"},
                                                              {"action": "deny", "match": "forbidden.*"}])",
                                                          "rules"));
    auto decision = rules.decide({tool, std::move(subject), false, scratch().path(), scratch().path()}, yolo);
    require(free_of_controls(decision.reason), "a reason is one safe line");
    return decision;
}

std::vector<std::string> texts_of(const std::vector<Word>& words) {
    std::vector<std::string> texts;
    for (const auto& word : words)
        texts.push_back(word.text);
    return texts;
}

void run(std::string_view input) {
    const std::string text(input);
    const auto script = split_script(text);
    const auto careful = decide(text, false).action;
    const auto yolo = decide(text, true).action;
    require(careful == yolo || (careful == Action::ask && yolo == Action::allow), "yolo only turns ask into allow");
    require(script.doubt.empty() || yolo != Action::allow, "what cannot be read is not allowed");
    require(decide(text + "\n\nforbidden", true).action != Action::allow, "nothing hides a later line");
    require(decide("forbidden;" + text, true).action != Action::allow, "nothing hides an earlier command");
    require(decide("git status " + shell_line({text}), false).action != Action::deny, "quoted text is no command");
    require(decide(text + "\n\ncat /etc/shadow", true).action != Action::allow, "nothing hides a later risk");
    for (const auto* tool : {"edit", "read", "fetch"})
        decide(text, true, tool);

    for (const auto& command : script.commands) {
        if (!script.doubt.empty() || !std::ranges::all_of(command.words, &Word::literal))
            continue;
        const auto again = split_script("run " + shell_line(texts_of(command.words)));
        auto expected = texts_of(command.words);
        expected.insert(expected.begin(), "run");
        require(!again.doubt.empty() || (again.commands.size() == 1 && texts_of(again.commands[0].words) == expected),
                "quoted words are read back as they were");
    }
}

Seeds seeds() {
    Seeds all;
    for (const auto* file : {"data/approval/decisions.txt", "data/approval/yolo-cases.txt"}) {
        const auto table = read_file(test::test_file(file));
        for (const auto line : lines_of(table)) {
            constexpr std::string_view tool = " command ";
            if (const auto at = line.find(tool); at != std::string_view::npos && !line.starts_with('#'))
                all.emplace_back(line.substr(at + tool.size()));
        }
    }
    return all;
}

} // namespace

Target shell_target() {
    return {"shell", run, seeds};
}

} // namespace muntin::fuzz
