#include "e2e/harness/examples.hpp"

#include "agents/pattern.hpp"
#include "base/format.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "support/locations.hpp"
#include "support/tmux_server.hpp"

namespace muntin::test {
namespace {

// Anything else, such as an installation or a request to a server, is not for a test to run.
bool runs_muntin(std::string_view statement) {
    static const agents::Pattern call(
        R"((?m)(?s:.*)^([^#\n]*([|&;(!]| -- |\b(do|if|then|until|while|\w+=\S*) ))? *muntin( |$))");
    return call.matches(statement);
}

bool sets_variable(std::string_view statement) {
    const auto first = split(statement, ' ').front();
    return first == "export" || contains(first, "=");
}

bool is_whole(const std::string& statement) {
    const auto parsed = run_command({{"bash", "-n"}, statement});
    // An open here-document is only warned of.
    return !statement.ends_with("\\\n") && parsed.exit_code == 0 && parsed.errors.empty();
}

} // namespace

std::vector<Example> examples_in(const std::string& name, std::string_view markdown) {
    std::vector<Example> examples;
    std::optional<Example> open;
    std::string statement;
    int number = 0;
    for (const auto line : lines_of(markdown)) {
        ++number;
        if (!open) {
            if (trimmed(line) == "```sh")
                open = Example{formatted("{}:{}", name, number)};
        } else if (trimmed(line) == "```") {
            // What never became whole is kept, so that it fails.
            open->script += std::exchange(statement, "");
            if (runs_muntin(open->script))
                examples.push_back(*open);
            open.reset();
        } else if (is_whole(statement.append(line).append("\n"))) {
            if (runs_muntin(statement) || sets_variable(statement))
                open->script += statement;
            statement.clear();
        }
    }
    return examples;
}

std::string fault_of(const Example& example) {
    std::optional<MockAgents> remote;
    Words stage{"bash", test_file("e2e/examples/stage.bash"), test_file(".").lexically_normal()};
    if (contains(example.script, "box"))
        stage.push_back(remote.emplace().scratch.path());
    const MockAgents world;
    world.scratch.write("example.sh", example.script + '\n');
    const TmuxServer tmux(world.scratch, {.command = stage});
    const bool ended = eventually([&] { return world.file("status").ends_with('\n'); }, 3 * patience);
    if (ended && world.file("status") == "0\n" && world.file("faults").empty())
        return "";
    return formatted("{} {}:\n{}{}", example.place, ended ? "failed" : "did not end", world.file("faults"),
                     trimmed(tmux.run({"capture-pane", "-p", "-S", "-", "-t", "%0"})));
}

} // namespace muntin::test
