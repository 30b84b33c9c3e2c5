#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "approval/yolo/network.hpp"
#include "approval/yolo/project.hpp"
#include "base/scope_exit.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {
namespace {

using Role = Program::Role;

struct Subcommand {
    Role role = Role::asks;
    // How many operands name it.
    std::size_t length = 0;
};

Subcommand subcommand_of(const Program& program, const Arguments& operands) {
    constexpr std::size_t longest = 4;
    for (const auto& [role, verbs] : program.roles) {
        if (operands.size() <= longest && verbs.matches(std::string(trimmed(join(operands, " ") + " -"))))
            return role == Role::runs ? Subcommand{Role::scripts} : Subcommand{role, operands.size()};
        for (auto length = std::min(longest, operands.size()) + 1; length-- > 0;) {
            if (verbs.matches(join({operands.begin(), operands.begin() + static_cast<std::ptrdiff_t>(length)}, " ")))
                return role == Role::runs ? Subcommand{Role::scripts} : Subcommand{role, length};
        }
    }
    return {};
}

// The arguments but for the labels and options that the entry explains, and their values.
Arguments unexplained(const Arguments& arguments, const Program& program) {
    const auto valued = program.valued();
    Arguments rest;
    for (auto at = arguments.begin(); at != arguments.end(); ++at) {
        const bool attached = !at->starts_with("--") && at->size() > 2 && is_among(at->substr(0, 2), valued);
        if (is_among(*at, valued) && at + 1 != arguments.end())
            ++at;
        else if (!attached && !is_among(at->substr(0, at->find('=')), valued) &&
                 !(program.labels && program.labels->matches(*at)))
            rest.push_back(*at);
    }
    return rest;
}

void check_argument_path(const Call& call, const std::string& value) {
    const auto real = value.size() < 1024 && !contains(value, "\n") ? locate(call, value) : std::nullopt;
    if (!real || call.inspection.in_container || value == "/dev/null")
        return;
    if (is_there(*real))
        check_read(call, value);
    const bool is_path = is_there(*real) || looks_like_far_path(value);
    const bool only_used = pattern("system file").matches(real->native()) && is_there(*real);
    if (is_path && !only_used && place_of(call.inspection, *real) == Place::elsewhere &&
        std::ranges::count(call.inspection.temporary_folders, *real) == 0)
        call.risk("is given " + shown(value) + ", outside the workspace");
}

void check_production(const Call& call) {
    const auto line = call.program + ' ' + join(call.arguments, " ");
    if ((call.inspection.in_production || pattern("production option").matches(line)) &&
        !pattern("work that only builds").matches(line))
        call.risk("is aimed at production");
}

// With no virtual environment, pip changes the packages of every project that uses this Python.
void check_pip(const Call& call, const std::string& verb, const Arguments& rest) {
    const auto& inspection = call.inspection;
    if (inspection.in_virtual_environment || inspection.in_container ||
        variable(inspection.request.environment, "VIRTUAL_ENV"))
        return;
    const Options options(
        rest, "-r --requirement -c --constraint -e --editable -i --index-url --extra-index-url -t --target");
    const bool names_packages =
        std::ranges::any_of(tail(options.operands(), 1), [](const auto& word) { return !word.starts_with('.'); });
    if (verb == "uninstall" || (verb == "install" && names_packages && !options.has("-t --target")))
        call.risk("changes packages with no virtual environment in sight");
}

Arguments with_python(Arguments command, bool is_module) {
    if (is_module)
        command.insert(command.begin(), "-m");
    command.insert(command.begin(), "python");
    return command;
}

void launch_download(const Call& call, Arguments command) {
    if (command.empty())
        return call.unseen("runs something that cannot be seen");
    auto& name = command.front();
    name = name.substr(0, name.find('@', 1));
    // A scoped package is not a path, and its program is usually named after its scope.
    if (name.starts_with('@'))
        name = name.substr(1, name.find('/') - 1);
    launch(call, command);
}

void inspect_role(Call& call, const Program& program, Role role, const Arguments& own, const Arguments& subjects) {
    const auto rest = unexplained(own, program);
    switch (role) {
    case Role::asks: return call.risk(program.why.empty() ? "is not known to stay inside the workspace" : program.why);
    case Role::prints: return;
    case Role::reads:
        for (const auto& file : subjects)
            check_read(call, file);
        return;
    case Role::migrates: check_database_is_local(call); break;
    case Role::installs: {
        require_known(call, rest);
        if (Options(own).has("-g --location"))
            call.risk("installs for the whole machine");
        Arguments local;
        std::ranges::copy_if(rest, std::back_inserter(local), [](const auto& word) { return !contains(word, "://"); });
        return check_project_work(call, local);
    }
    case Role::edits:
        for (const auto& file : subjects) {
            if (looks_like_far_path(file) || !is_known(file))
                check_write(call, file);
        }
        break;
    case Role::tasks:
        for (const auto& task : subjects) {
            if (const auto real = locate(call, task); !real || !is_there(*real))
                check_task_name(call, task);
        }
        break;
    case Role::works:
    case Role::carries:
    case Role::downloads:
    case Role::scripts:
    case Role::runs: break;
    }
    check_project_work(call, rest);
}

} // namespace

void check_project_work(const Call& call, const Arguments& arguments) {
    check_work_in(call);
    check_production(call);
    std::string option;
    for (const auto& argument : arguments) {
        auto value = argument;
        if (const auto equals = argument.find('=');
            equals != std::string::npos && !contains(argument.substr(0, equals), "/")) {
            option = argument.substr(0, equals);
            value = argument.substr(equals + 1);
        }
        if (pattern("risky option").matches(argument))
            call.risk("has the option " + shown(argument) + ", which may destroy something");
        else if (pattern("host option").matches(option) && !is_local_address(value))
            call.risk("is pointed at another machine, " + shown(value));
        else if (contains(value, "://") && !contains(value, " ") && !is_local_address(value))
            call.risk("is pointed at another machine, " + shown(host_of(value)));
        else if (!value.starts_with('-') && !pattern("option that only loads").matches(option))
            check_argument_path(call, value);
        option = value.starts_with('-') ? value : "";
    }
}

bool inspect_listed_program(Call& original) {
    const auto* program = find_program_entry(original.program);
    if (!program)
        return false;
    const auto valued = program->valued();
    const Options all(original.arguments, valued);
    const auto [role, length] = subcommand_of(*program, all.operands());
    // What follows the name of a command or a script is that one's own.
    const bool hands_over = role == Role::carries || role == Role::downloads || role == Role::scripts;
    const auto end = hands_over ? all.position(length) : original.arguments.size();
    const auto command = tail(original.arguments, end);
    const Arguments own(original.arguments.begin(), original.arguments.end() - std::ssize(command));
    const Options options(role == Role::scripts
                              ? Arguments(original.arguments.begin(), std::ranges::find(original.arguments, "--"))
                              : own,
                          valued);

    auto call = original;
    for (const auto& folder : options.values(program->folders))
        call.folder = call.in_folder(folder).folder;
    for (const auto& argument : own) {
        if (program->never && program->never->matches(argument))
            call.risk("has " + shown(argument) + ", with which it may reach beyond the workspace");
    }
    for (const auto& file : options.values(program->inputs))
        check_read(call, file);
    for (const auto& file : options.values(program->outputs))
        check_replace(call, file, role == Role::works ? "" : mark::unknown);
    for (const auto& code : options.values(program->code))
        check_code(call, code);
    if (!program->code.empty() && options.operand(0) == "shell" && !options.has(program->code))
        check_code(call, call.input);
    inspect_role(call, *program, role, own, tail(options.operands(), length));
    if (call.program == "pip")
        check_pip(call, options.operand(0), own);

    // These run a command in the project's virtual environment.
    const bool before = call.inspection.in_virtual_environment;
    call.inspection.in_virtual_environment |=
        role == Role::carries && is_among(call.program, "uv poetry pdm pipenv rye pixi hatch");
    const ScopeExit restore([&] { call.inspection.in_virtual_environment = before; });
    if (role == Role::carries && command.empty())
        call.unseen("runs something that cannot be seen");
    else if (role == Role::carries && (options.has("-m --module") || command.front().ends_with(".py")))
        launch(call, with_python(command, options.has("-m --module")));
    else if (role == Role::carries)
        original.output = launch(call, command, Source::project);
    else if (role == Role::downloads)
        launch_download(call, command);
    else if (role == Role::scripts)
        check_package_script(call, command);
    return true;
}

} // namespace muntin::approval
