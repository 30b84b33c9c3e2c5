#include "approval/programs.hpp"

#include "base/files.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace muntin::approval {
namespace {

constexpr auto wrappers = std::to_array<Wrapper>({
    {"builtin"},
    {"busybox"},
    {"caffeinate", "-d -i -m -s -u", "-t"},
    {"command", "-p"},
    {"doas", "-n", "-u"},
    {"env", "-i --ignore-environment", "-u --unset", 0, true},
    {"exec"},
    {"gtimeout", "", "", 1},
    {"ionice", "-t", "-c -n"},
    {"nice", "", "-n --adjustment"},
    {"nocorrect"},
    {"noglob"},
    {"nohup"},
    {"setsid", "-f -w"},
    {"stdbuf", "", "-i -o -e"},
    {"sudo", "-E -H -n", "-u -g", 0, true},
    {"time", "-p -v", "", 0, true},
    {"timeout", "-v --foreground --preserve-status", "-k -s --kill-after --signal", 1},
    {"xargs", "-0 -r -t -I{} --null --no-run-if-empty", "-d -L -n -P --max-args --max-procs"},
});

struct Operands {
    std::vector<Word> plain;
    // The values of the one option that was asked for.
    std::vector<Word> values;
    // Then the last plain word may be that option's value.
    bool has_late_option = false;
};

// `letter` and `name` spell an option that takes a value, as in -o FILE, -soFILE and --output=FILE.
Operands operands_in(Words arguments, std::string_view letter = "", std::string_view name = "") {
    Operands operands;
    bool options = true;
    bool is_value = false;
    for (const auto& word : arguments) {
        const auto& text = word.text;
        operands.has_late_option |= options && word.option() && operands.plain.size() > 1;
        if (is_value || !options || !word.option()) {
            (is_value ? operands.values : operands.plain).push_back(word);
            is_value = false;
        } else if (text == "--") {
            options = false;
        } else if (!name.empty()) {
            const bool is_long = text.starts_with("--");
            if (is_long ? text.substr(0, text.find('=')) != name : !contains(text, letter))
                continue;
            const auto start = (is_long ? name.size() : text.find(letter)) + 1;
            is_value = start >= text.size();
            if (!is_value)
                operands.values.push_back({text.substr(start), word.source, word.kind});
        }
    }
    return operands;
}

// The destination may be a folder, so each source's name under it counts too.
std::vector<Word> files_copied(Operands operands, bool sources_too) {
    if (operands.values.empty() && !operands.plain.empty()) {
        const auto first = operands.has_late_option ? operands.plain.begin() + 1 : operands.plain.end() - 1;
        operands.values.assign(first, operands.plain.end());
        operands.plain.pop_back();
    }
    // Every pair is judged, so their number is bounded: past it, no file can be told.
    constexpr std::size_t most_destinations = 8;
    if (operands.values.size() > most_destinations)
        return {{operands.values.back().text, operands.values.back().source, Word::Kind::unknown}};
    auto files = operands.values;
    for (const auto& source : operands.plain) {
        if (sources_too)
            files.push_back(source);
        for (auto copy : operands.values) {
            copy.text = Path(copy.text) / Path(source.text).filename();
            copy.kind = source.fixed() ? copy.kind : source.kind;
            files.push_back(std::move(copy));
        }
    }
    return files;
}

bool edits_in_place(const Word& word) {
    return word.text.starts_with("--i") || (word.option() && !word.text.starts_with("--") && contains(word.text, "i"));
}

} // namespace

std::optional<Words> Wrapper::command_in(Words arguments) const {
    std::size_t at = 0;
    while (at < arguments.size() && arguments[at].option()) {
        const std::string_view option = arguments[at++].text;
        if (option == "--")
            break;
        const auto stem = option.substr(0, option.starts_with("--") ? option.find('=') : 2);
        const bool placeholder =
            name == "xargs" && option == "-I" && at < arguments.size() && arguments[at].text == "{}";
        if (placeholder || is_among(option, settings))
            ++at;
        else if (!is_among(option, flags) && !is_among(stem, settings))
            return std::nullopt;
    }
    at = std::min(at + operands, arguments.size());
    if (!std::ranges::all_of(arguments.first(at), &Word::literal))
        return std::nullopt;
    return arguments.subspan(at);
}

const Wrapper* find_wrapper(std::string_view program) {
    const auto found = std::ranges::find(wrappers, program, &Wrapper::name);
    return found == wrappers.end() ? nullptr : &*found;
}

std::vector<Words> commands_carried(std::string_view program, Words arguments) {
    if (is_among(program, "bundle conda direnv docker kubectl mise npm pipenv pnpm podman poetry uv yarn")) {
        // In a JavaScript project, `run` takes the name of a script.
        const auto* verbs = is_among(program, "npm pnpm yarn") ? "exec dlx" : "run exec";
        const auto verb = std::ranges::find_if(arguments, [&](const Word& word) { return is_among(word.text, verbs); });
        arguments = {verb + (verb != arguments.end()), arguments.end()};
    } else if (!is_among(program, "bunx npx uvx")) {
        return {};
    }
    std::vector<Words> commands;
    for (; !arguments.empty(); arguments = arguments.subspan(1)) {
        const auto& word = arguments.front();
        if (word.literal() && !word.option() && word.text != "." && word.text.find_first_of("{}=") == std::string::npos)
            commands.push_back(arguments);
    }
    return commands;
}

bool is_output_device(std::string_view name) {
    return is_among(name, "/dev/null /dev/stdout /dev/stderr /dev/fd/1 /dev/fd/2");
}

std::vector<Word> files_written(std::string_view program, Words arguments) {
    if (is_among(program, "chgrp chmod chown mkdir rm rmdir sponge tee touch truncate unlink"))
        return operands_in(arguments).plain;
    if (is_among(program, "cp install ln mv rsync")) {
        const auto operands = operands_in(arguments, "t", program == "rsync" ? "" : "--target-directory");
        // A link's source counts because a later part could write through the link.
        return files_copied(operands, program == "mv" || program == "ln");
    }
    if (is_among(program, "sed gsed perl") && std::ranges::any_of(arguments, edits_in_place)) {
        auto operands = operands_in(arguments, "e", "--expression");
        std::erase_if(operands.plain, [](const Word& word) { return word.text.empty() && word.literal(); });
        if (operands.values.empty() && !operands.plain.empty())
            operands.plain.erase(operands.plain.begin());
        return operands.plain;
    }
    if (is_among(program, "curl sort"))
        return operands_in(arguments, "o", "--output").values;
    if (program == "wget")
        return operands_in(arguments, "O", "--output-document").values;
    return {};
}

} // namespace muntin::approval
