#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "approval/yolo/project.hpp"
#include "approval/yolo/shell.hpp"
#include "approval/yolo/variables.hpp"
#include "base/text.hpp"

#include <algorithm>

// Programs that run code.
namespace muntin::approval {
namespace {

// What is left once an interpreter's own options are read: a script and its arguments, or code on the input.
void check_script_operand(const Call& call, const Arguments& operands) {
    if (operands.empty() || operands.front() == "-") {
        check_code(call, call.input, tail(operands, 1));
        check_project_work(call, tail(operands, 1));
    } else if (pattern("launcher of a known program").matches("/" + operands.front())) {
        auto words = operands;
        words.front() = "./" + words.front();
        launch(call, operands.front().starts_with('/') ? operands : words);
    } else {
        check_script_file(call, operands.front(), Language::other, tail(operands, 1));
    }
}

void inspect_python(Call& call) {
    const auto& arguments = call.arguments;
    // The first of these two options ends Python's own.
    const auto ends = [](const std::string& word) { return pattern("last option of python").matches(word); };
    const auto last = std::ranges::find_if(arguments, ends);
    const Options options({arguments.begin(), last}, "-W -X", Options::Until::first_operand);
    if (options.has("-V"))
        return;
    if (!options.operands().empty() || last == arguments.end() || last + 1 == arguments.end())
        return check_script_operand(call, tail(arguments, options.position(0)));
    Arguments rest(last + 1, arguments.end());
    if (last->ends_with('c')) {
        check_code(call, rest.front(), tail(rest, 1));
        check_project_work(call, tail(rest, 1));
    } else if (is_among(rest.front(), "cProfile pdb trace") && rest.size() > 1) {
        const Options own(tail(rest, 1), "-s -o -c", Options::Until::first_operand);
        check_script_operand(call, own.operands());
    } else {
        call.output = launch(call, rest, Source::project);
    }
}

void inspect_interpreter(Call& call) {
    const bool is_php = call.program == "php";
    const bool is_script = is_among(call.program, "perl ruby");
    const std::string_view code_options = is_php ? "-r" : is_script ? "-e -E" : "-e --eval -p --print";
    const Options options(call.arguments,
                          std::string(code_options) +
                              (is_php ? " -d -S -t" : " -r -I -M --require --import --loader --env-file --project -P"),
                          Options::Until::first_operand);
    const auto code = options.values(code_options);
    for (const auto& text : code)
        check_code(call, text == "e" && !options.operands().empty() ? options.operand(0) : text);
    if (is_script && contains(join(code, ""), "`"))
        call.risk("has code that runs a command");
    if (is_script && options.has("-i")) {
        for (const auto& file : options.operands())
            check_write(call, file);
    } else if (is_script && !code.empty()) {
        for (const auto& file : options.operands())
            check_read(call, file);
    } else if (!code.empty() || options.has("--test --check -c -l -S")) {
        check_project_work(call, options.operands());
    } else if (options.has("--run")) {
        check_package_script(call, options.operands());
    } else if (!options.operands().empty() || !options.has("-v -V -m -i")) {
        check_script_operand(call, tail(options.operands(), options.operand(0) == "watch"));
    }
}

void inspect_shell(Call& call) {
    const Options options(call.arguments, "-o", Options::Until::first_operand);
    if (options.operand(0).starts_with('+'))
        return call.unseen("has options that hide what it runs");
    if (options.has("-n"))
        return;
    if (options.operands().empty())
        return call.risk("runs whatever it is fed");
    if (!options.has("-c"))
        return check_script_file(call, options.operand(0), Language::shell, tail(options.operands(), 1));
    if (options.operands().size() > 1)
        call.variables["0"] = options.operand(1);
    for (const auto& [parameter, value] : positional_parameters(tail(options.operands(), 2)))
        call.variables[parameter] = value;
    inspect_command_line(call, options.operand(0));
}

void inspect_source(Call& call) {
    const auto name = call.arguments.empty() ? mark::unknown : call.arguments.front();
    const auto real = locate(call, name);
    const bool own = real && place_of(call.inspection, *real) != Place::elsewhere;
    if (real && call.inspection.written.contains(*real))
        return check_script_file(call, name, Language::shell, tail(call.arguments, 1));
    if (own && real->filename() == "activate")
        call.inspection.in_virtual_environment = true;
    else if (own && pattern("production settings").matches(real->filename().native()))
        call.risk("loads the credentials in " + shown(name));
    else if (own && real->filename().native().starts_with(".env"))
        check_database_is_local(call);
    else if (own || !pattern("set-up of a toolchain").matches(name))
        check_script_file(call, name, Language::shell, tail(call.arguments, 1));
}

} // namespace

Handlers interpreter_handlers() {
    return {{"python pypy ipython", inspect_python},
            {"node nodejs tsx ts-node vite-node nodemon ruby perl php lua luajit rscript julia elixir",
             inspect_interpreter},
            {"sh bash zsh dash ash ksh mksh", inspect_shell},
            {"source .", inspect_source}};
}

} // namespace muntin::approval
