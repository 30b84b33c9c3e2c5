#include "approval/yolo/launch.hpp"

#include "approval/programs.hpp"
#include "approval/script.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/project.hpp"
#include "approval/yolo/variables.hpp"
#include "base/error.hpp"
#include "base/scope_exit.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {
namespace {

const Handler* find_handler(std::string_view program) {
    static const auto all = [] {
        Handlers handlers;
        for (const auto& some : {container_handlers(), database_handlers(), file_handlers(), forge_handlers(),
                                 git_handlers(), interpreter_handlers(), network_handlers(), process_handlers(),
                                 search_handlers(), task_handlers(), text_handlers()})
            handlers.insert(handlers.end(), some.begin(), some.end());
        return handlers;
    }();
    const auto found = std::ranges::find_if(all, [&](const Handler& one) { return is_among(program, one.names); });
    return found == all.end() ? nullptr : &*found;
}

// Turns `python3.12` into `python`, and `clang++-17` into `clang++`.
std::string without_version(const std::string& program) {
    return pattern("versioned program").matches(program)
               ? program.substr(0, program.find_last_not_of("0123456789.-") + 1)
               : program;
}

void launch_for_each_input(Call& call, const Arguments& command, bool replaces) {
    const auto input = std::exchange(call.input, mark::unknown);
    auto names = replaces ? Arguments() : fields_of(input);
    if (!replaces) {
        names.insert(names.begin(), command.begin(), command.end());
        call.output = launch(call, names);
        return;
    }
    for (const auto line : lines_of(input))
        launch(call, with_name_filled_in(command, std::string(line)));
}

void launch_wrapped(Call& call, const Wrapper& wrapper) {
    if (is_among(wrapper.name, "sudo doas"))
        return call.risk("runs with another user's rights");
    if (wrapper.name == "command" && Options(call.arguments, "", Options::Until::first_operand).has("-v -V"))
        return;
    std::vector<Word> words;
    for (const auto& argument : call.arguments)
        words.push_back({argument, argument, is_known(argument) ? Word::Kind::literal : Word::Kind::unknown});
    const auto inner = wrapper.command_in(words);
    if (!inner)
        return call.unseen("has options that hide what it runs");
    auto command = tail(call.arguments, words.size() - inner->size());
    for (; wrapper.assigns && !command.empty() && !assigned_name(command.front()).empty(); command = tail(command, 1)) {
        const std::string name(assigned_name(command.front()));
        check_variable(call, name, call.variables[name] = command.front().substr(command.front().find('=') + 1));
    }
    const Arguments own(call.arguments.begin(), call.arguments.end() - std::ssize(command));
    if (command.empty() && wrapper.name == "env")
        call.risk("prints the environment, which may hold credentials");
    else if (!command.empty() && wrapper.name == "xargs")
        launch_for_each_input(call, command, Options(own, wrapper.settings).has("-I"));
    else if (!command.empty())
        call.output = launch(call, command);
}

void launch_by_name(Call& call, Source source) {
    const auto* wrapper = find_wrapper(call.program);
    const auto* handler = find_handler(call.program);
    const bool asks_for_help = call.arguments.size() == 1 && is_among(call.arguments.front(), "--version --help");
    if (asks_for_help && is_known_program(call.program))
        return;
    if (wrapper)
        return launch_wrapped(call, *wrapper);
    if (handler)
        return handler->inspect(call);
    if (inspect_listed_program(call))
        return;
    check_task_name(call, call.program);
    check_own_arguments(call, call.arguments);
    // It may be a runner, or the value of a runner's option that is not listed.
    const auto carried = std::ranges::find_if(call.arguments, [](const std::string& word) {
        return is_among(word, "git rm find chmod kill docker psql sh bash env");
    });
    if (carried != call.arguments.end() && carried + 1 != call.arguments.end())
        launch(call, {carried, call.arguments.end()});
    if (source != Source::project && !is_project_dependency(call, call.program))
        call.unseen("runs " + shown(call.program) + ", which is neither a known program nor the project's own");
}

void launch_by_path(Call& call, const std::string& path) {
    const auto file = locate_entry(call, path);
    if (!file)
        return call.unseen("runs a program that is not known until it runs");
    const bool own = place_of(call.inspection, *file) != Place::elsewhere;
    if (own && pattern("launcher of a known program").matches(file->native()) &&
        !call.inspection.written.contains(*file)) {
        check_work_in(call, file->parent_path());
        const bool before = std::exchange(call.inspection.in_virtual_environment, true);
        launch_by_name(call, Source::project);
        call.inspection.in_virtual_environment = before;
    } else if (!own && pattern("folder of programs").matches(file->parent_path().native())) {
        launch_by_name(call, Source::search_path);
    } else {
        check_script_file(call, path, Language::any, call.arguments);
    }
}

} // namespace

bool is_known_program(std::string_view name) {
    return find_handler(name) || find_program_entry(name);
}

Arguments with_name_filled_in(Arguments command, const std::string& name) {
    for (auto& word : command) {
        for (auto at = word.find("{}"); at != std::string::npos; at = word.find("{}", at + name.size()))
            word.replace(at, 2, name);
    }
    return command;
}

bool require_known(const Call& call, const Arguments& arguments) {
    const bool known = std::ranges::all_of(arguments, is_known);
    if (!known)
        call.unseen("has an argument that is not known until it runs");
    return known;
}

std::string launch(const Call& caller, const Arguments& words, Source source) {
    auto& inspection = caller.inspection;
    if (words.empty())
        return "";
    inspection.spend(1 + (words.size() >> 4));
    const ScopeExit leave([&] { --inspection.depth; });
    if (++inspection.depth > deepest_nesting)
        throw Error("it is nested too deeply");
    const auto& path = words.front();
    Call call{inspection,     caller.folder, caller.variables, without_version(program_name({path})),
              tail(words, 1), caller.input};
    if (contains(path, "/"))
        launch_by_path(call, path);
    else
        launch_by_name(call, source);
    return call.output;
}

} // namespace muntin::approval
