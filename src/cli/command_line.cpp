#include "cli/command_line.hpp"

#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "cli/overview.hpp"
#include "client/session_environment.hpp"

#include <CLI/CLI.hpp>

#include "base/pty.hpp"
#include "cli/login.hpp"
#include <unistd.h>

namespace muntin::cli {
namespace {

using protocol::Parameter;
using Type = Parameter::Type;
using Use = Parameter::Use;

// CLI11 would read the word "[a,b]" as a list of two. No real word holds a NUL, so one can hide the bracket.
std::string shielded(const std::string& word) {
    return word.starts_with('[') ? '\0' + word : word;
}

std::string unshielded(const std::string& word) {
    return word.starts_with('\0') ? word.substr(1) : word;
}

void add_parameter(CLI::App& app, const Parameter& parameter, json::object& values) {
    const bool positional = parameter.use != Use::option;
    const auto name = positional ? std::string(parameter.placeholder) : option_name(parameter);
    const std::string help(parameter.help);
    const auto store = [&values, key = parameter.name](const auto& value) { values[key] = value; };
    CLI::Option* option = nullptr;
    switch (parameter.type) {
    case Type::data: return;
    case Type::flag:
        option = app.add_flag_callback(
            name, [store] { store(true); }, help);
        break;
    case Type::integer: option = app.add_option_function<std::int64_t>(name, store, help); break;
    case Type::seconds:
        option = app.add_option_function<double>(name, store, help);
        option->transform(
            CLI::AsNumberWithUnit(std::map<std::string, double>{{"s", 1}, {"m", 60}, {"h", 3600}}).description(""));
        break;
    case Type::text:
    case Type::target:
        option = app.add_option_function<std::string>(
            name, [store](const std::string& word) { store(unshielded(word)); }, help);
        break;
    case Type::texts:
        const auto store_all = [store](std::vector<std::string> words) {
            std::transform(words.begin(), words.end(), words.begin(), unshielded);
            store(json::array(words.begin(), words.end()));
        };
        option = app.add_option_function<std::vector<std::string>>(name, store_all, help);
        // An option takes one word each time that it is given, and leaves the next to be an argument.
        option->allow_extra_args(positional);
        break;
    }
    option->type_name(positional ? "" : std::string(parameter.placeholder));
    option->required(parameter.use == Use::argument);
    if (help.empty())
        option->group("");
}

bool takes_rest(const Command& command) {
    const auto& parameters = command.operation.parameters;
    return std::any_of(parameters.begin(), parameters.end(), [](const auto& each) { return each.name == rest_name; });
}

client::GlobalOptions global_options(const json::value& values) {
    const protocol::Fields fields(values);
    const auto config_folder = fields.text("config_dir");
    const auto state_folder = fields.text("state_dir");
    auto home = config_folder && state_folder ? protocol::Home() : protocol::Home::from(own_environment());
    home.config_folder = std::filesystem::absolute(config_folder.value_or(home.config_folder));
    home.state_folder = std::filesystem::absolute(state_folder.value_or(home.state_folder));

    const auto multiplexer = fields.text("multiplexer").value_or("");
    auto kinds = adapters::kinds();
    kinds.emplace_back("none");
    if (fields.find("multiplexer") && std::count(kinds.begin(), kinds.end(), multiplexer) == 0)
        throw Error(ExitCode::bad_usage, formatted("--multiplexer is {}; it must be one of {}",
                                                   quoted_text(multiplexer), join(kinds, ", ")));
    client::GlobalOptions options{home, fields.text("config"), multiplexer, fields.text("from").value_or(""),
                                  fields.flag("unmanaged")};
    options.restricted = variable(own_environment(), client::restricted_variable).has_value();
    return options;
}

// The first word that is neither a global option nor its value.
std::optional<std::string> command_word(const std::vector<std::string>& words) {
    const auto& globals = global_parameters();
    for (auto word = words.begin(); word < words.end(); ++word) {
        if (!word->starts_with('-'))
            return *word;
        const auto takes_value = [&](const Parameter& each) {
            return each.type != Type::flag && option_name(each) == *word;
        };
        if (std::any_of(globals.begin(), globals.end(), takes_value))
            ++word;
        else if (std::none_of(globals.begin(), globals.end(),
                              [&](const auto& each) { return word->starts_with(option_name(each)); }))
            break;
    }
    return std::nullopt;
}

std::string general_help(const CLI::App& app, const std::vector<Command>& commands) {
    return formatted("Run and watch many coding agents from one dashboard. With no command, opens it.\n"
                     "Usage: muntin [OPTIONS] [COMMAND]\n"
                     "Example: muntin task 'Fix the login redirect'\n"
                     "{}\n{}\n\n`muntin COMMAND --help` gives a command's options and an example.\nExit codes: {}\n",
                     overview_of(commands), trimmed(CLI::Formatter().make_groups(&app, CLI::AppFormatMode::Normal)),
                     exit_codes);
}

ExitCode parse_and_run(std::vector<std::string> words, const std::vector<Command>& commands) {
    const auto named = command_word(words);
    const auto found =
        std::find_if(commands.begin(), commands.end(), [&](const auto& each) { return each.operation.name == named; });
    if (named && found == commands.end())
        throw Error(ExitCode::bad_usage, "there is no command " + quoted_text(*named) + "; see `muntin --help`");
    const Command& command = named ? *found : commands.front();

    CLI::App app("", "muntin");
    app.set_version_flag("--version", "muntin " MUNTIN_VERSION);
    app.fallthrough();
    json::value globals = json::object();
    json::value values = json::object();
    for (const auto& parameter : global_parameters())
        add_parameter(app, parameter, globals.get_object());

    // Only the command that runs is built in full, which keeps start-up quick however many there are.
    auto* chosen = named ? app.add_subcommand(*named, std::string(command.operation.help)) : &app;
    for (const auto& parameter : command.operation.parameters)
        add_parameter(*chosen, parameter, values.get_object());

    if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end() && takes_rest(command)) {
        values.get_object()[rest_name] = json::array(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }
    try {
        std::reverse(words.begin(), words.end());
        std::transform(words.begin(), words.end(), words.begin(), shielded);
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        // Not as CLI11's footer, which later versions wrap.
        print_text(named ? formatted("{}\n\nExample: {}\n", trimmed(app.help()), command.operation.example)
                         : general_help(app, commands));
        return ExitCode::done;
    } catch (const CLI::Success& request) {
        return static_cast<ExitCode>(app.exit(request));
    } catch (const CLI::ParseError& error) {
        throw Error(ExitCode::bad_usage,
                    formatted("{}; see `muntin {}--help`", error.what(), named ? *named + ' ' : ""));
    }
    client::Context context(global_options(globals));
    log_to(context.home().runtime_log());
    use_real_terminal();
    if (protocol::Fields(globals).flag("login"))
        take_login_environment();
    return command.run({context, std::move(values)});
}

} // namespace

const std::vector<Parameter>& global_parameters() {
    static const std::vector<Parameter> parameters{
        {"config_dir", Type::text},
        {"state_dir", Type::text},
        {"config", Type::text, "Read this config file", Use::option, "FILE"},
        {"multiplexer", Type::text, "Use this multiplexer, or none, instead of detecting it", Use::option, "KIND"},
        {"from", Type::text, "Act as if run in this pane; for key bindings", Use::option, "PANE"},
        {"login", Type::flag, "Take on your login shell's environment first; for key bindings"},
        {"unmanaged", Type::flag, "Never start a runtime"}};
    return parameters;
}

std::string option_name(const Parameter& parameter) {
    auto name = "--" + std::string(parameter.name);
    std::replace(name.begin(), name.end(), '_', '-');
    return name;
}

ExitCode run_command_line(std::vector<std::string> words, const std::vector<Command>& commands) {
    auto code = ExitCode::done;
    const auto failure = attempt([&] { code = parse_and_run(std::move(words), commands); });
    if (!failure)
        return code;
    remark(failure->what());
    return failure->code();
}

} // namespace muntin::cli
