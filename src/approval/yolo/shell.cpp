#include "approval/yolo/shell.hpp"

#include "approval/yolo/expansion.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/inlining.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "approval/yolo/variables.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {
namespace {

constexpr std::string_view read_values = "-d -n -N -p -t -u";

// Walks one script's commands in order, each once for every folder and set of values that it may meet.
class Walker {
public:
    Walker(const Call& start, const std::vector<Command>& commands)
        : m_inspection(start.inspection), m_start(start), m_commands(commands), m_variables(start) {}

    void walk() {
        for (const auto& command : m_commands) {
            enter_loops(command);
            m_changes.clear();
            m_settings_before.push_back(m_variables.count());
            // A trap may run at any time after it was set.
            if (command.trap && command.trap != m_trap)
                m_variables.doubt_since(m_settings_before[*command.trap]);
            m_trap = command.trap;
            const auto containers = m_inspection.containers;
            std::set<std::string> outputs;
            const auto concerns = m_inspection.apart([&] {
                auto names = variables_used_by(command);
                names.insert({"PWD", "IFS"});
                for (const auto& values : m_variables.choices(names, command.blocks))
                    outputs.insert(run(command, values));
            });
            // If its name is taken, a container does not start, and that name is still another's.
            if (m_inspection.containers != containers && !guards_the_rest(command))
                m_inspection.containers = containers;
            for (auto& [name, values] : m_changes)
                m_variables.set(name, std::move(values), command.blocks);
            m_outputs.push_back(join({outputs.begin(), outputs.end()}, "\n"));
            const auto part = command.text().empty() ? "a redirection" : quoted_text(command.text());
            if (!concerns.risk.empty())
                m_inspection.risk(part + ' ' + concerns.risk);
            if (!concerns.unseen.empty())
                m_inspection.unseen(part + ' ' + concerns.unseen);
        }
    }

private:
    // What a loop sets late in one round is there early in the next.
    void enter_loops(const Command& command) {
        for (auto loop = command.blocks.begin(); loop != command.blocks.end(); ++loop) {
            if (loop->kind != Block::Kind::loop || !m_loops.insert(loop->id).second)
                continue;
            m_inspection.spend(m_commands.size() >> 4);
            for (const auto& other : m_commands) {
                const auto inside = std::ranges::find(other.blocks, *loop);
                const auto is_subshell = [](const Block& block) { return block.kind == Block::Kind::subshell; };
                if (inside == other.blocks.end() || std::any_of(inside, other.blocks.end(), is_subshell))
                    continue;
                for (const auto& name : variables_set_by(other))
                    m_variables.set(name, {mark::unknown}, {command.blocks.begin(), loop + 1});
            }
        }
    }

    std::string run(const Command& command, const Environment& values) {
        Call call{m_inspection, values.at("PWD"), m_start.variables};
        const Expander expander(call, values, m_outputs);
        if (command.feeder)
            call.input = m_outputs.at(*command.feeder);
        for (const auto& file : expander.fields(command.reads)) {
            check_read(call, file);
            call.input = text_of(call, file).value_or(mark::unknown);
        }
        if (command.input)
            call.input = expander.text(*command.input);

        const bool in_production = m_inspection.in_production;
        const auto concerns = m_inspection.apart([&] {
            check_secrets_used(command);
            call.output = run_words(command, call, expander);
        });
        if (variables_set_by(command).empty())
            m_inspection.in_production = in_production;
        if (!m_inspection.rules.allow_command(command.text())) {
            m_inspection.risk(concerns.risk);
            m_inspection.unseen(concerns.unseen);
        }

        for (const auto& redirection : command.writes) {
            for (const auto& file : expander.fields({&redirection.file, 1})) {
                if (redirection.appends)
                    check_write(call, file, text_of(call, file).value_or("") + '\n' + call.output);
                // Writing out a file's new text is how agents edit.
                else if (command.input)
                    check_write(call, file, call.output);
                else
                    check_replace(call, file, call.output);
            }
        }
        return call.output;
    }

    void check_secrets_used(const Command& command) {
        if (is_among(name_of(command), "[ [[ test"))
            return;
        for (const auto& name : variables_used_by(command)) {
            if (pattern("secret variable").matches(name) && !m_variables.was_set(name))
                m_inspection.risk("uses the credential in " + shown('$' + name));
        }
    }

    std::string run_words(const Command& command, Call& call, const Expander& expander) {
        if (command.role == Command::Role::loop_head || command.role == Command::Role::array) {
            const auto values = expander.fields(command.values);
            const auto& head = command.assignments.front().text;
            for (const auto& value : command.role == Command::Role::array ? Arguments{as_list(values)} : values)
                assign(call, head.substr(0, head.find('=') + 1) + value, true);
            return "";
        }
        for (const auto& word : command.assignments)
            assign(call, expander.text(word), command.words.empty() || command.role == Command::Role::call);
        if (command.role == Command::Role::trap)
            return "";
        if (command.role == Command::Role::call)
            return call_function(call, expander.fields(command.words));
        if (is_among(name_of(command), declarers)) {
            for (const auto& word : Words(command.words).subspan(1))
                declare(call, expander.text(word));
            if (command.words.size() == 1)
                call.risk("prints the environment, which may hold credentials");
            return "";
        }
        const auto words = expander.fields(command.words);
        if (words.empty())
            return "";
        if (words.front() == "[[" &&
            std::ranges::any_of(words, [](const auto& word) { return pattern("hidden substitution").matches(word); }))
            call.unseen("tests text that arithmetic would run");
        if (moves_parameters(command)) {
            for (const auto& name : variables_set_by(command))
                m_changes[name].push_back(mark::unknown);
        }
        if (is_among(words.front(), folder_changers))
            change_folder(command, call, words);
        else if (is_among(words.front(), "read mapfile readarray"))
            read_into_variables(call, words);
        else if (words.front() == "unset" && Options(words).has("-f"))
            call.unseen("removes a function, whose name may then be a program's");
        else if (words.front() == "unset")
            std::ranges::for_each(Options(tail(words, 1)).operands(),
                                  [&](const auto& name) { assign(call, name, ""); });
        else if (is_among(words.front(), "env printenv") && words.size() == 1 && is_filtered(command))
            return mark::unknown;
        else
            return launch(call, words);
        return "";
    }

    // Its body comes next. A function may stand in front of a program and hand over to it, so that is judged too.
    std::string call_function(const Call& call, const Arguments& words) {
        for (const auto& [name, value] : positional_parameters(tail(words, 1)))
            m_changes[name].push_back(value);
        if (is_known_program(words.front()))
            launch(call, words);
        return mark::unknown;
    }

    // Whether only a plain search for something that is no secret gets the command's output.
    bool is_filtered(const Command& command) const {
        const auto next = static_cast<std::size_t>(&command - m_commands.data()) + 1;
        return next < m_commands.size() && m_commands[next].feeder == next - 1 &&
               pattern("search of the environment").matches(m_commands[next].text());
    }

    void assign(Call& call, const std::string& name, const std::string& value) {
        check_variable(call, name, value);
        m_changes[name].push_back(value);
    }

    void assign(Call& call, const std::string& assignment, bool lasts) {
        const auto name = variable_in(assignment);
        const bool adds = assignment.substr(name.size()).starts_with('+');
        const auto value = adds ? mark::unknown : assignment.substr(assignment.find('=') + 1);
        if (lasts)
            return assign(call, name, value);
        check_variable(call, name, value);
        call.variables[name] = value;
    }

    void declare(Call& call, const std::string& word) {
        if (!assigned_name(word).empty())
            assign(call, word, true);
        else if (name_length(word) != word.size() && !is_among(word, "-r -x"))
            call.unseen("declares " + shown(word) + ", whose meaning cannot be seen");
    }

    void read_into_variables(Call& call, const Arguments& words) {
        const Options options(tail(words, 1), words.front() == "read" ? read_values : "-d");
        if (words.front() != "read" && (!options.has_only("-t -d") || options.operands().size() != 1))
            call.unseen("has an option whose effect cannot be seen");
        const bool whole_lines = words.front() == "read" && options.operands().size() == 1 && options.has_only("-r -d");
        for (const auto& name : options.operands()) {
            for (const auto line : lines_of(whole_lines && !call.input.empty() ? call.input : mark::unknown))
                assign(call, name, std::string(line));
        }
    }

    void change_folder(const Command& command, const Call& call, const Arguments& words) {
        const Options options(tail(words, 1));
        const auto name = options.operands().empty() ? m_inspection.home.native() : options.operand(0);
        auto& folders = m_changes["PWD"];
        m_changes["OLDPWD"].push_back(call.folder);
        if (words.front() == "pushd")
            m_pushed.push_back(call.folder);
        if (words.front() == "popd") {
            folders.insert(folders.end(), m_pushed.begin(), m_pushed.end());
            folders.push_back(m_pushed.empty() ? mark::unknown : m_pushed.back());
        } else if (name == "-") {
            std::ranges::copy(m_variables.values("OLDPWD", command.blocks), std::back_inserter(folders));
        } else {
            const auto folder = call.in_folder(name).folder.lexically_normal();
            folders.push_back(is_known(call.folder.native()) || name.starts_with('/') ? folder.native()
                                                                                      : mark::unknown);
            // If it fails, whatever does not depend on it runs where it was.
            const auto real = locate(call, name);
            if (real && !is_folder(*real) && !m_inspection.made_folders.contains(*real) && !guards_the_rest(command))
                folders.push_back(call.folder);
        }
    }

    bool guards_the_rest(const Command& command) const {
        const auto next = std::span(m_commands).subspan(&command - m_commands.data() + 1);
        const auto depth = command.blocks.size();
        return std::ranges::all_of(next, [&](const Command& later) {
            return later.blocks.size() > depth && later.blocks[depth].kind == Block::Kind::on_success &&
                   later.blocks[depth] == next.front().blocks[depth];
        });
    }

    Inspection& m_inspection;
    const Call& m_start;
    const std::vector<Command>& m_commands;
    Variables m_variables;
    std::vector<std::string> m_outputs;
    // How many settings of variables came before each command.
    std::vector<std::size_t> m_settings_before;
    std::optional<std::size_t> m_trap;
    std::set<int> m_loops;
    Arguments m_pushed;
    // The values that the current command gives to variables.
    std::map<std::string, Arguments> m_changes;
};

} // namespace

void inspect_shell_text(const Call& call, std::string_view text) {
    const auto script = split_script(text);
    call.inspection.spend(script.commands.size() + (text.size() >> 8));
    if (const auto commands = script.doubt.empty() ? inline_functions_and_traps(script) : std::nullopt)
        return Walker(call, *commands).walk();
    call.unseen("the text cannot be read with certainty: " +
                (script.doubt.empty() ? "its functions have too many parts" : script.doubt));
    // Its lines can still show a risk, each by itself and in a folder that is not known.
    const auto lines = lines_of(text);
    const auto somewhere = call.in_folder(mark::unknown);
    for (const auto line : lines) {
        call.inspection.spend();
        if (const auto one = split_script(line); one.doubt.empty())
            Walker(somewhere, one.commands).walk();
    }
}

void inspect_command_line(const Call& call, std::string_view text) {
    const auto concerns = call.inspection.apart([&] { inspect_shell_text(call, text); });
    if (!concerns.risk.empty())
        call.risk("runs a shell, where " + concerns.risk);
    if (!concerns.unseen.empty())
        call.unseen("runs a shell, where " + concerns.unseen);
}

} // namespace muntin::approval
