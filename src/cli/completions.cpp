#include "cli/completions.hpp"

#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "client/landing/task_site.hpp"
#include "client/layouts.hpp"
#include "git/branches.hpp"
#include "protocol/operations/viewing.hpp"

#include <algorithm>

namespace muntin::cli {
namespace {

using protocol::Parameter;
using Words = std::vector<std::string>;

constexpr std::array<std::string_view, 3> shells{"bash", "zsh", "fish"};

const std::map<std::string_view, std::string_view>& scripts() {
    static const std::map<std::string_view, std::string_view> by_file{
#include "completions.inc"
    };
    return by_file;
}

ExitCode print_script(const Invocation& invocation) {
    const auto shell = invocation.arguments().required_text("shell");
    const auto script = scripts().find("muntin." + shell);
    if (script == scripts().end())
        throw Error(ExitCode::bad_usage,
                    "there are no completions for " + quoted_text(shell) + "; say bash, zsh or fish");
    print_text(script->second);
    return ExitCode::done;
}

template <typename Items>
Words names_of(const Items& items) {
    Words names;
    for (const auto& item : items)
        names.emplace_back(item.name);
    return names;
}

// A task in the trash can only be looked at, removed or restored.
Words session_names(const Command* command, client::Context& context) {
    auto sessions = context.runtime().call(op::FindAll{.archived_too = true});
    if (command && command->operation.access != protocol::Access::read && command->operation.name != "remove")
        std::erase_if(sessions, [](const auto& each) { return each.archived && client::is_in_trash(each); });
    return names_of(sessions);
}

Words names_in_trash(const client::Context& context) {
    Words names;
    for (const auto& repository : client::known_repositories(context, {}))
        std::ranges::move(names_of(git::trash_of(repository)), std::back_inserter(names));
    return names;
}

// Nothing for a file or a folder, which the shell completes itself.
Words values_for(const Command* command, const Parameter& parameter, client::Context& context) {
    const auto kind = parameter.placeholder;
    const bool names_a_session =
        parameter.type == Parameter::Type::target || parameter.name == "session" || kind == "MORE";
    if (names_a_session && context.runtime().connect_if_running())
        return session_names(command, context);
    if (kind == "TRASHED")
        return names_in_trash(context);
    if (kind == "BRANCH")
        return git::Branches(git::Git(".")).local_names();
    if (kind == "PROFILE")
        return names_of(context.config().profiles);
    if (kind == "AGENT")
        return names_of(context.catalog().agents());
    Words words(parameter.choices.begin(), parameter.choices.end());
    if (kind == "KIND") {
        words = adapters::kinds();
        if (parameter.use == Parameter::Use::option)
            words.emplace_back("none");
    } else if (kind == "LAYOUT") {
        words = names_of(context.config().layouts);
        words.insert(words.end(), client::built_in_layouts.begin(), client::built_in_layouts.end());
    }
    return words;
}

// What the words ahead of the one that is being completed have settled.
struct Typed {
    const Command* command = nullptr;
    std::size_t positionals = 0;
    // The last word is this option.
    std::optional<Parameter> awaiting_value;
    std::optional<std::string> config_file;
};

// Until a command is named they are those of the first, which runs by default.
std::vector<Parameter> parameters_of(const Typed& typed, const std::vector<Command>& commands) {
    auto parameters = (typed.command ? *typed.command : commands.front()).operation.parameters;
    parameters.insert(parameters.end(), global_parameters().begin(), global_parameters().end());
    parameters.push_back({"help", Parameter::Type::flag, "Print help"});
    return parameters;
}

// Nothing, if what comes next is not muntin's to complete.
std::optional<Typed> understand(const Words& words, const std::vector<Command>& commands) {
    Typed typed;
    for (const auto& word : words) {
        if (word == "--")
            return std::nullopt;
        if (const auto option = std::exchange(typed.awaiting_value, std::nullopt)) {
            if (option->name == "config")
                typed.config_file = word;
        } else if (word.starts_with('-')) {
            for (const auto& parameter : parameters_of(typed, commands)) {
                if (option_name(parameter) == word && parameter.type != Parameter::Type::flag)
                    typed.awaiting_value = parameter;
            }
        } else if (typed.command) {
            ++typed.positionals;
        } else {
            const auto named =
                std::ranges::find_if(commands, [&](const auto& each) { return each.operation.name == word; });
            if (named == commands.end())
                return std::nullopt;
            typed.command = &*named;
        }
    }
    return typed;
}

Words candidates(Typed typed, bool option_wanted, const std::vector<Command>& commands, client::GlobalOptions options) {
    if (typed.config_file)
        options.config_file = typed.config_file;
    client::Context context(std::move(options));
    if (typed.awaiting_value)
        return values_for(typed.command, *typed.awaiting_value, context);

    Words words;
    for (const auto& parameter : parameters_of(typed, commands)) {
        const bool is_option = parameter.use == Parameter::Use::option;
        if (option_wanted && is_option && !parameter.help.empty())
            words.push_back(option_name(parameter));
        else if (!option_wanted && !is_option && (typed.positionals-- == 0 || parameter.type == Parameter::Type::texts))
            return values_for(typed.command, parameter, context);
    }
    for (const auto& each : commands) {
        if (!typed.command && !option_wanted && !each.operation.help.empty())
            words.emplace_back(each.operation.name);
    }
    return words;
}

// Prints what the last word could become.
ExitCode complete(const Invocation& invocation, const std::vector<Command>& commands) {
    // "--profile=rev" counts as two words, and its first part stays in front of each answer.
    Words words;
    std::string kept;
    for (const auto& word : invocation.arguments().texts(rest_name)) {
        const auto equals = word.starts_with("--") ? word.find('=') : std::string::npos;
        kept = equals == std::string::npos ? "" : word.substr(0, equals + 1);
        if (!kept.empty())
            words.push_back(word.substr(0, equals));
        words.push_back(word.substr(kept.size()));
    }
    const auto start = words.empty() ? "" : words.back();
    words.resize(words.size() - !words.empty());
    const auto typed = understand(words, commands);
    if (!typed)
        return ExitCode::done;
    // A mistake in the config is for the command itself to report, not for the Tab key.
    if_possible([&] {
        for (const auto& candidate :
             candidates(*typed, start.starts_with('-'), commands, invocation.context.options())) {
            if (candidate.starts_with(start) && printable(candidate) == candidate)
                print_text(kept + candidate + '\n');
        }
    });
    return ExitCode::done;
}

} // namespace

std::vector<Command> completion_commands(const std::vector<Command>& commands) {
    return {{{"completions",
              protocol::Access::read,
              "Print the completion script for a shell",
              R"sh(eval "$(muntin completions bash)")sh",
              {{"shell", Parameter::Type::text, "bash, zsh or fish", Parameter::Use::argument, "SHELL", shells}}},
             print_script},
            {{.name = "complete", .parameters = {{rest_name, Parameter::Type::data}}},
             [&commands](const Invocation& invocation) { return complete(invocation, commands); }}};
}

} // namespace muntin::cli
