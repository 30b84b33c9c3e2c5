#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "approval/yolo/project.hpp"
#include "approval/yolo/shell.hpp"
#include "base/text.hpp"

#include <algorithm>

// Task runners that keep shell text under names: make and just.
namespace muntin::approval {
namespace {

// As much of a Makefile or a justfile as plain rules and plain variables tell.
class Recipes {
public:
    struct Recipe {
        Arguments needs;
        Arguments lines;
    };

    Recipes(std::string text, const Arguments& assignments) {
        for (auto at = text.find("\\\n"); at != std::string::npos; at = text.find("\\\n", at))
            text.replace(at, 2, "  ");
        Arguments targets;
        for (const auto line : lines_of(text)) {
            if (line.starts_with('\t') || line.starts_with("  ")) {
                for (const auto& target : targets)
                    m_recipes[target].lines.emplace_back(trimmed(line));
            } else if (!trimmed(line).empty() && !line.starts_with('#') && line.find_first_of(":=") != npos) {
                targets = read_head(line.substr(0, line.find('#')));
            }
        }
        for (const auto& assignment : assignments)
            m_values[std::string(assigned_name(assignment))] = assignment.substr(assignment.find('=') + 1);
    }

    std::string first() const { return m_values.contains(".DEFAULT_GOAL") ? m_values.at(".DEFAULT_GOAL") : m_first; }

    const Recipe* find(const std::string& target) const {
        const auto found = m_recipes.find(target);
        return found == m_recipes.end() ? nullptr : &found->second;
    }

    // A reference that is not to a plain variable becomes one to a shell variable that is not known.
    std::string expanded(std::string_view line, int depth = 0) const {
        constexpr int deepest = 4;
        constexpr std::size_t longest = 16 << 10;
        std::string text;
        for (std::size_t at = 0; at < line.size() && text.size() < longest; ++at) {
            const auto rest = line.substr(at);
            if (rest.starts_with("$(") || rest.starts_with("${") || rest.starts_with("{{")) {
                const auto length = reference_length(rest);
                const auto inside = rest.substr(2, length - (rest[0] == '{' ? 4 : 3));
                const auto value = m_values.find(std::string(trimmed(inside)));
                text += value == m_values.end() || depth == deepest ? "${unknown}" : expanded(value->second, depth + 1);
                at += length - 1;
            } else if (rest.size() > 1 && rest[0] == '$') {
                text += line[++at] == '$' ? "$" : "${unknown}";
            } else {
                text += rest[0];
            }
        }
        return text;
    }

private:
    static constexpr auto npos = std::string_view::npos;

    static std::size_t reference_length(std::string_view text) {
        int open = 0;
        for (std::size_t at = 0; at < text.size(); ++at) {
            open += (text[at] == '(' || text[at] == '{') - (text[at] == ')' || text[at] == '}');
            if (at > 1 && open == 0)
                return at + 1;
        }
        return text.size();
    }

    // Returns the targets that the next recipe lines belong to.
    Arguments read_head(std::string_view line) {
        const auto sign = line.find_first_of(":=");
        auto names = fields_of(line.substr(0, sign));
        if (sign == npos || names.empty())
            return {};
        if (line[sign] == '=' || line.substr(sign).starts_with(":=")) {
            const auto name = fields_of(line.substr(0, line.find_first_of("?+:=")));
            auto& value = m_values[name.empty() ? "" : name.back()];
            value = (line[sign - 1] == '+' ? value + ' ' : "") + std::string(trimmed(line.substr(line.find('=') + 1)));
            return {};
        }
        const auto rest = line.substr(sign + 1);
        for (const auto& name : names) {
            auto& recipe = m_recipes[name];
            std::ranges::copy(fields_of(rest.substr(0, rest.find(';'))), std::back_inserter(recipe.needs));
            if (contains(rest, ";"))
                recipe.lines.emplace_back(trimmed(rest.substr(rest.find(';') + 1)));
            if (m_first.empty() && !name.starts_with('.') && !contains(name, "%"))
                m_first = name;
        }
        return names;
    }

    std::map<std::string, Recipe> m_recipes;
    Environment m_values{{"MAKE", "make"}, {"RM", "rm -f"}, {"CC", "cc"}, {"CXX", "c++"}, {"DESTDIR", ""}};
    std::string m_first;
};

void check_target(const Call& call, const Recipes& recipes, const std::string& target, std::set<std::string>& seen) {
    const auto* recipe = recipes.find(target);
    if (!recipe || !seen.insert(target).second)
        return;
    call.inspection.spend();
    for (const auto& need : recipe->needs) {
        if (recipes.find(need) && pattern("subcommand").matches(need))
            check_task_name(call, need);
        check_target(call, recipes, need, seen);
    }
    for (const auto& line : recipe->lines) {
        const auto text = recipes.expanded(line.substr(std::min(line.find_first_not_of("@-+ "), line.size())));
        const auto unseen = check_project_shell_text(call, target, text);
        if (!unseen.empty() && pattern("target that installs").matches(target))
            call.risk("runs " + shown(target) + ", where " + unseen);
    }
}

std::string recipes_text(const Call& call, const Options& options) {
    auto names = options.values("-f --file --makefile --justfile");
    if (names.empty())
        names = call.program == "just" ? Arguments{"justfile", "Justfile"}
                                       : Arguments{"GNUmakefile", "makefile", "Makefile"};
    for (const auto& name : names) {
        const auto text = text_of(call, name);
        if (text && !is_known(*text))
            call.unseen("runs recipes that are not known until it runs");
        // A generator's file only calls the generator and the compiler, and it is long.
        if (text)
            return pattern("generated file").matches(text->substr(0, text->find('\n'))) ? "" : *text;
    }
    return "";
}

void inspect_make(Call& original) {
    const Options options(original.arguments, "-C --directory -f --file --makefile --justfile -I -o -W");
    auto call = original;
    for (const auto& folder : options.values("-C --directory"))
        call.folder = call.in_folder(folder).folder;
    Arguments targets;
    Arguments assignments;
    for (const auto& operand : options.operands())
        (assigned_name(operand).empty() ? targets : assignments).push_back(operand);
    auto given = options.values("-f --file --makefile --justfile");
    given.insert(given.end(), assignments.begin(), assignments.end());
    check_project_work(call, given);
    if (options.has("--eval -E --command") || std::ranges::count(given, "-") > 0)
        call.unseen("runs recipes that cannot be seen");
    if (options.has("-n --dry-run --list"))
        return;

    const Recipes recipes(recipes_text(call, options), assignments);
    std::erase_if(targets,
                  [](const std::string& target) { return target == mark::plain || parse_number<int>(target); });
    if (targets.empty())
        targets.push_back(recipes.first());
    std::set<std::string> seen;
    for (const auto& target : targets) {
        check_task_name(call, target);
        if (!recipes.find(target) && pattern("target that installs").matches(target))
            call.risk("installs, which is usually outside the workspace");
        check_target(call, recipes, target, seen);
    }
}

// Each operand is a command line.
void inspect_concurrently(Call& call) {
    const Options options(call.arguments, "-n --names -c --prefix-colors -p --prefix -s --success");
    for (const auto& operand : options.operands())
        inspect_command_line(call, operand.starts_with("npm:") ? "npm run " + operand.substr(4) : operand);
}

void inspect_hyperfine(Call& call) {
    const std::string commands = "-p --prepare -s --setup -c --cleanup -C --conclude --reference";
    const std::string exports = "--export-json --export-csv --export-markdown --export-asciidoc --export-orgmode";
    const std::string harmless = "-w --warmup -r --runs -m --min-runs -M --max-runs -n --command-name -u --time-unit "
                                 "--style --sort";
    const auto valued = commands + ' ' + exports + ' ' + harmless;
    const Options options(call.arguments, valued);
    if (!options.has_only(valued + " -N -i --ignore-failure --show-output"))
        call.unseen("has an option whose effect cannot be seen");
    for (const auto& lines : {options.values(commands), options.operands()}) {
        for (const auto& line : lines)
            inspect_command_line(call, line);
    }
    for (const auto& file : options.values(exports))
        check_replace(call, file);
}

void inspect_run_all(Call& call) {
    const Options options(call.arguments);
    for (const auto& script : options.operands())
        check_package_script(call, fields_of(script));
}

} // namespace

Handlers task_handlers() {
    return {{"make gmake just", inspect_make},
            {"concurrently", inspect_concurrently},
            {"hyperfine", inspect_hyperfine},
            {"npm-run-all run-s run-p", inspect_run_all}};
}

} // namespace muntin::approval
