#include "cli/completions.hpp"

#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "client/layouts.hpp"
#include "protocol/session_info.hpp"

#include <algorithm>

namespace muntin::cli {
namespace {

using protocol::Parameter;
using Words = std::vector<std::string>;

const std::map<std::string_view, std::string_view>& scripts() {
    static const std::map<std::string_view, std::string_view> by_file{
#include "completions.inc"
    };
    return by_file;
}

ExitCode print_script(const Call& call) {
    const auto shell = call.arguments().required_text("shell");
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

// Nothing for a file or a folder, which the shell completes itself.
Words values_for(const Parameter& parameter, client::Context& context) {
    const auto kind = parameter.placeholder;
    if (parameter.type == Parameter::Type::target && context.runtime().connect_if_running())
        return names_of(protocol::sessions_from(context.runtime().call("list", {{"all", true}}).as_array()));
    if (kind == "PROFILE")
        return names_of(context.config().profiles);
    if (kind == "AGENT")
        return names_of(context.catalog().agents());
    if (kind == "KIND")
        return adapters::kinds();
    Words words;
    if (kind == "LAYOUT") {
        words = names_of(context.config().layouts);
        words.insert(words.end(), client::built_in_layouts.begin(), client::built_in_layouts.end());
    } else if (kind == "VERB" || kind == "SHELL") {
        // Their help is the list: "start, stop or status".
        for (const auto word : split(parameter.help, ' ')) {
            if (word != "or")
                words.emplace_back(word.substr(0, word.find(',')));
        }
    }
    return words;
}

// `before` is what has been typed ahead of the word that is being completed.
Words candidates(const std::vector<Command>& commands, const Words& before, bool option_wanted,
                 client::Context& context) {
    const Command* command = nullptr;
    auto parameters = global_parameters();
    const Parameter* awaiting_value = nullptr;
    std::size_t positionals = 0;
    for (const auto& word : before) {
        const auto option =
            std::ranges::find_if(parameters, [&](const auto& each) { return option_name(each) == word; });
        if (word == "--")
            return {};
        if (std::exchange(awaiting_value, nullptr))
            continue;
        if (word.starts_with('-')) {
            awaiting_value = option != parameters.end() && option->type != Parameter::Type::flag ? &*option : nullptr;
        } else if (command) {
            ++positionals;
        } else {
            const auto named =
                std::ranges::find_if(commands, [&](const auto& each) { return each.operation.name == word; });
            if (named == commands.end())
                return {};
            command = &*named;
            parameters.insert(parameters.end(), command->operation.parameters.begin(),
                              command->operation.parameters.end());
        }
    }
    if (awaiting_value)
        return values_for(*awaiting_value, context);

    Words words;
    for (const auto& parameter : parameters) {
        const bool is_option = parameter.use == Parameter::Use::option;
        if (option_wanted && is_option && !parameter.help.empty())
            words.push_back(option_name(parameter));
        else if (!option_wanted && !is_option && positionals-- == 0)
            return values_for(parameter, context);
    }
    for (const auto& each : commands) {
        if (!command && !option_wanted && !each.operation.help.empty())
            words.emplace_back(each.operation.name);
    }
    return words;
}

ExitCode complete(const Call& call, const std::vector<Command>& commands) {
    auto words = call.arguments().texts(rest_name);
    const auto typed = words.empty() ? "" : words.back();
    words.resize(words.size() - !words.empty());
    // A mistake in the config is for the command itself to report, not for the Tab key.
    attempt([&] {
        for (const auto& candidate : candidates(commands, words, typed.starts_with('-'), call.context)) {
            if (candidate.starts_with(typed) && printable(candidate) == candidate)
                print_text(candidate + '\n');
        }
    });
    return ExitCode::done;
}

} // namespace

std::vector<Command> completion_commands(const std::vector<Command>& commands) {
    return {{{"completions",
              protocol::Access::read,
              "Print the completion script for a shell",
              "source <(muntin completions bash)",
              {{"shell", Parameter::Type::text, "bash, zsh or fish", Parameter::Use::argument, "SHELL"}}},
             print_script},
            {{.name = "complete", .parameters = {{rest_name, Parameter::Type::data}}},
             [&commands](const Call& call) { return complete(call, commands); }}};
}

} // namespace muntin::cli
