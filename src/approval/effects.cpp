#include "approval/effects.hpp"

#include "approval/programs.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {
namespace {

// Each wrapper copies the words inside it, so this bounds time and memory.
constexpr std::size_t most_words = 20'000;
constexpr std::size_t most_bytes = 8 * longest_script;

Word unknown_word(const std::string& text) {
    return {text, text, Word::Kind::unknown};
}

// Whether the word surely names the system's program, and not a namesake in the project.
bool is_system_program(const Word& word) {
    const auto name = program_name(word);
    return word.text == name || word.text == "/bin/" + name || word.text == "/usr/bin/" + name;
}

class Opener {
public:
    Opener(Effects& effects, Syntax syntax) : m_effects(effects), m_syntax(syntax) {}

    // What a command takes over from those round it.
    struct Context {
        std::vector<Word> assignments;
        bool needs_allowing = true;
        int depth = 0;
        std::string origin;
    };

    void add_script(std::string_view text, const Context& outer) {
        const auto script = split_script(text, m_syntax);
        m_effects.loops |= script.loops;
        m_effects.advanced |= script.advanced;
        if (!script.doubt.empty())
            doubt(script.doubt);
        for (const auto& command : script.commands) {
            auto context = outer;
            context.origin = command.text();
            for (const auto& redirection : command.writes)
                add_write({redirection.file, true, context.origin});
            if (!command.words.empty() && command.words.front().source == "[[" && command.assignments.empty() &&
                command.words.back().source == "]]" && script.advanced)
                continue;
            context.assignments.insert(context.assignments.end(), command.assignments.begin(),
                                       command.assignments.end());
            if (!command.words.empty() || !command.assignments.empty())
                add_run(command.words, context);
        }
    }

private:
    void doubt(const std::string& cause) {
        if (m_effects.doubt.empty())
            m_effects.doubt = cause;
    }

    void count(Words words) {
        m_words += words.size();
        for (const auto& word : words)
            m_bytes += word.source.size();
        if (m_words > most_words || m_bytes > most_bytes ||
            m_effects.runs.size() + m_effects.writes.size() > most_commands)
            throw Error("it has too many parts");
    }

    void add_write(const Effects::Write& write) {
        const auto& file = write.file;
        count({&file, 1});
        if (!file.literal() || !is_output_device(file.text))
            m_effects.writes.push_back(write);
    }

    void add_run(Words words, Context context) {
        count(words);
        count(context.assignments);
        if (++context.depth > deepest_nesting)
            throw Error("it is nested too deeply");
        const auto index = m_effects.runs.size();
        m_effects.runs.push_back(
            {context.assignments, {words.begin(), words.end()}, context.needs_allowing, context.origin});
        if (!words.empty() && open(words, context) && is_system_program(words.front()))
            m_effects.runs[index].needs_allowing = false;
    }

    // Returns whether the program does nothing but run what was added.
    bool open(Words words, const Context& context) {
        const auto name = program_name(words.front());
        const auto arguments = words.subspan(1);
        if (!words.front().fixed() || words.front().text.find_first_of("{}=") != std::string::npos ||
            is_among(name, "! - [[ case coproc for foreach function if repeat select until while")) {
            doubt("what " + quoted_text(words.front().source) + " runs cannot be told");
        } else if (const auto* wrapper = find_wrapper(name)) {
            return open_wrapper(*wrapper, arguments, context);
        } else if (is_among(name, "sh bash zsh dash ash ksh mksh")) {
            return open_shell(arguments, context);
        } else if (is_among(name, "source .")) {
            check_script_file(arguments);
        } else if (name == "eval" && arguments.size() == 1) {
            add_script(arguments.front().text, context);
        } else if (name == "eval" && !arguments.empty()) {
            add_run(arguments, context);
        } else if (m_syntax == Syntax::full && is_among(name, "trap hyperfine concurrently")) {
            open_command_lines(name == "trap" ? arguments.first(!arguments.empty()) : arguments, context);
        } else if (name == "find") {
            open_find(arguments, context);
        } else if (is_among(name, "cd pushd popd chdir")) {
            const bool plain = name != "popd" && arguments.size() == 1 && !arguments.front().option();
            m_effects.folders.push_back(plain ? arguments.front() : unknown_word("$FOLDER"));
        } else {
            for (const auto& file : files_written(name, arguments))
                add_write({file, false, context.origin});
            for (const auto& command : commands_carried(name, arguments))
                add_run(command, {.needs_allowing = false, .depth = context.depth, .origin = context.origin});
        }
        return false;
    }

    bool open_wrapper(const Wrapper& wrapper, Words arguments, Context context) {
        if (wrapper.name == "command" && !arguments.empty() && is_among(arguments.front().text, "-v -V"))
            return false;
        auto inner = wrapper.command_in(arguments);
        if (!inner) {
            doubt("the options of " + quoted_text(wrapper.name) + " hide what it runs");
            return false;
        }
        for (; wrapper.assigns && !inner->empty() && inner->front().fixed() &&
               !assigned_name(inner->front().text).empty();
             inner = inner->subspan(1))
            context.assignments.push_back(inner->front());
        if (inner->empty())
            return false;
        if (wrapper.name == "xargs")
            add_filled(*inner, context);
        else
            add_run(*inner, context);
        return true;
    }

    // For find and xargs, which put names that we cannot see in place of {} or at the end.
    void add_filled(Words command, const Context& context) {
        std::vector<Word> words(command.begin(), command.end());
        for (auto& word : words) {
            if (contains(word.text, "{}"))
                word.kind = Word::Kind::unknown;
        }
        words.push_back(unknown_word("$INPUT"));
        add_run(words, context);
    }

    // Yolo judges these itself. They are opened so that a rule can still deny them or ask about them.
    void open_command_lines(Words lines, Context context) {
        context.needs_allowing = false;
        for (const auto& line : lines) {
            if (!line.option() && split_script(line.text).doubt.empty())
                add_script(line.text, context);
        }
    }

    bool open_shell(Words arguments, const Context& context) {
        const bool full = m_syntax == Syntax::full;
        bool has_text = false;
        bool only_checks = false;
        for (; !arguments.empty() && (arguments.front().option() || arguments.front().text.starts_with('+'));
             arguments = arguments.subspan(1)) {
            auto option = arguments.front().text;
            if (is_among(option, "--version --help"))
                return false;
            if (is_among(option, "--login --norc --noprofile"))
                continue;
            if (full && option.ends_with('o') && arguments.size() > 1 &&
                is_among(arguments[1].source, "pipefail errexit nounset xtrace")) {
                option.back() = 'e';
                arguments = arguments.subspan(1);
                m_effects.advanced = true;
            }
            if (option.size() == 1 || option.find_first_not_of("celnuvx", 1) != std::string::npos)
                doubt("the shell option " + quoted_text(option) + " hides what it runs");
            has_text |= contains(option, "c");
            only_checks = option == "-n";
        }
        if (full && only_checks && !has_text)
            return false;
        if (!has_text || arguments.empty()) {
            check_script_file(arguments);
            return false;
        }
        if (!arguments.front().literal())
            doubt("a shell is given text that is not known yet");
        add_script(arguments.front().text, context);
        return true;
    }

    void check_script_file(Words arguments) {
        const auto is_named = [](const Word& file) {
            return file.fixed() || (contains(file.text, "/") && file.source.find_first_of("(`") == std::string::npos);
        };
        if (arguments.empty() || !is_named(arguments.front()) || arguments.front().option() ||
            contains(arguments.front().text, "dev/") || contains(arguments.front().text, "proc/"))
            doubt("a shell runs whatever it is fed");
        else
            m_effects.advanced |= !arguments.front().fixed();
    }

    void open_find(Words arguments, const Context& context) {
        for (auto at = arguments.begin(); at != arguments.end(); ++at) {
            if (!is_among(at->text, "-exec -execdir -ok -okdir"))
                continue;
            if (at->text.ends_with("dir"))
                m_effects.folders.push_back(unknown_word("$FOLDER"));
            auto end = at + 1;
            while (end != arguments.end() && end->text != ";" && (end->text != "+" || (end - 1)->text != "{}"))
                ++end;
            add_filled({at + 1, end}, context);
            at = end - 1;
        }
    }

    Effects& m_effects;
    Syntax m_syntax;
    std::size_t m_words = 0;
    std::size_t m_bytes = 0;
};

} // namespace

Effects effects_of(std::string_view command_line, Syntax syntax) {
    Effects effects;
    if (const auto error = attempt([&] { Opener(effects, syntax).add_script(command_line, {}); }))
        effects.doubt = error->what();
    return effects;
}

} // namespace muntin::approval
