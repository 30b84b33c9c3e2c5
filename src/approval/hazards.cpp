#include "approval/hazards.hpp"

#include "approval/expression.hpp"

#include <algorithm>
#include <array>

namespace muntin::approval {
namespace {

std::optional<Expression> expression_at(const JsonNode& node, std::string_view key) {
    const auto found = node.find(key);
    return found ? std::optional(Expression(*found)) : std::nullopt;
}

// The options before a subcommand, and the subcommand. A word after an option may be its value, so that ends nothing.
Words leading(Words arguments) {
    bool may_be_value = false;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        const auto& word = arguments[at];
        const bool is_option = word.option() || word.text.starts_with('+');
        if (!is_option && !may_be_value)
            return arguments.first(at + 1);
        may_be_value = is_option && word.text.find('=') == std::string::npos;
    }
    return arguments;
}

// hazards.json explains the fields.
struct CommandHazard {
    std::string name;
    Expression program;
    std::optional<Expression> verb;
    std::optional<Expression> with;
    std::optional<Expression> unless;
    std::optional<Expression> beside;
    bool literally;
    bool inspected;

    explicit CommandHazard(const JsonNode& node)
        : name(node.at("name").text()), program(node.at("program")), verb(expression_at(node, "verb")),
          with(expression_at(node, "with")), unless(expression_at(node, "unless")),
          beside(expression_at(node, "beside")), literally(node.find("literally")), inspected(node.find("inspected")) {
        node.allow_keys({"name", "program", "verb", "with", "unless", "beside", "literally", "inspected"});
    }

    bool applies(std::string_view run_program, Words arguments, const std::vector<Effects::Run>& all) const {
        const auto may_be_verb = [&](const Word& word) { return !word.fixed() || verb->matches(word.text); };
        const auto may_be_with = [&](const Word& word) {
            return (word.kind == Word::Kind::unknown && !literally) || with->matches(word.text);
        };
        const auto excuses = [&](const Word& word) { return word.literal() && unless->matches(word.text); };
        const auto is_beside = [&](const Effects::Run& other) {
            return !other.words.empty() && beside->matches(program_name(other.words.front()));
        };
        return program.matches(run_program) && (!verb || std::ranges::any_of(leading(arguments), may_be_verb)) &&
               (!with || std::ranges::any_of(arguments, may_be_with)) &&
               (!unless || std::ranges::none_of(arguments, excuses)) &&
               (!beside || std::ranges::any_of(all, is_beside));
    }
};

struct Hazards {
    std::vector<CommandHazard> commands;
    std::vector<std::pair<std::string, Expression>> files;
    Expression variables;
    Expression answering;

    explicit Hazards(const JsonNode& root) : variables(root.at("variables")), answering(root.at("answering")) {
        for (const auto& node : root.at("commands").items())
            commands.emplace_back(node);
        for (const auto& [name, node] : root.at("files").members())
            files.emplace_back(name, node);
    }
};

const Hazards& hazards() {
    constexpr auto embedded = std::to_array<std::pair<const char*, const char*>>({
#include "hazards.inc"
    });
    static const Hazards all(JsonNode::parse(embedded[0].second, embedded[0].first));
    return all;
}

bool sets_what_runs(const Word& assignment) {
    const auto name = assignment.text.substr(0, name_length(assignment.text));
    // A name that is not all there yet could be any.
    const bool computed = !assignment.fixed() && assigned_name(assignment.text).empty();
    return computed || changes_what_runs(name);
}

} // namespace

bool changes_what_runs(std::string_view variable) {
    return hazards().variables.matches(variable);
}

bool may_answer_dialog(std::string_view command) {
    return hazards().answering.matches(command);
}

std::optional<Hazard> hazard_of_run(const Effects::Run& run, const std::vector<Effects::Run>& all) {
    const auto program = run.words.empty() ? "" : program_name(run.words.front());
    const auto arguments = Words(run.words).subspan(run.words.empty() ? 0 : 1);
    const bool sets_variables = is_among(program, "declare export getopts local read readonly typeset unset");
    std::optional<Hazard> found;
    if (std::ranges::any_of(run.assignments, sets_what_runs) ||
        (sets_variables && std::ranges::any_of(arguments, sets_what_runs)))
        found = {"a variable that changes what runs", true};
    for (const auto& hazard : hazards().commands) {
        if ((!found || (found->inspected && !hazard.inspected)) && hazard.applies(program, arguments, all))
            found = {hazard.name, hazard.inspected};
    }
    return found;
}

std::optional<std::string> hazard_of_write(const Path& file) {
    for (const auto& [name, expression] : hazards().files) {
        if (expression.matches((Path("/") / file).native()))
            return name;
    }
    return std::nullopt;
}

} // namespace muntin::approval
