#include "adapters/iterm2/osascript.hpp"

#include "base/text.hpp"

namespace muntin::adapters::iterm2 {
namespace {

// A call takes up to 300 ms when all is well.
constexpr Duration script_limit = std::chrono::seconds(5);

enum ErrorNumber {
    not_permitted = -1743,
    no_answer = -1712,
    no_such_object = -1728,
    no_such_index = -1719,
    not_compiled = -2741,
    not_running = -600,
    sessions_changed = 9005,
};

std::string script_named(const std::string& name) {
    static const std::map<std::string, std::string> files{
#include "iterm2_scripts.inc"
    };
    // A script that began with a comment's "--" could pass for an option.
    return '\n' + files.at("shared.applescript") + files.at(name + ".applescript");
}

// The words are in the user's language; only the number in the last brackets is fixed.
int error_number(std::string_view complaint) {
    if (!complaint.ends_with(')'))
        return 0;
    complaint.remove_suffix(1);
    return parse_number<int>(split(complaint, '(').back()).value_or(0);
}

Error unanswered() {
    return Error(ExitCode::timed_out, "iTerm2 does not answer; see whether it is showing a dialog");
}

Error explain(std::string_view complaint) {
    switch (error_number(complaint)) {
    case not_permitted:
        return Error("macOS does not let muntin control iTerm2; allow it under System Settings, Privacy & Security, "
                     "Automation, and start muntin again");
    case no_answer: return unanswered();
    case not_running: return Error(ExitCode::no_such_target, "iTerm2 is not running");
    case not_compiled: return Error("osascript does not know iTerm2's terms; see whether iTerm2 is installed");
    default: return Error("iTerm2 failed: " + quoted_text(complaint));
    }
}

} // namespace

Osascript::Osascript(Server server, Environment environment)
    : m_server(std::move(server)), m_environment(std::move(environment)) {}

std::string Osascript::run(const std::vector<std::string>& words, const std::map<Refusal, Error>& refusals) {
    Command command{.arguments = {m_server.program, "-e", script_named(words.front())},
                    .environment = m_environment,
                    .timeout = script_limit};
    command.arguments.insert(command.arguments.end(), words.begin(), words.end());

    // A session that closes meanwhile upsets a script's walk. An `open` that failed may still have opened something.
    for (int tries_left = words.front() == "open" ? 0 : 2;; --tries_left) {
        auto result = run_in_turn(command);
        if (result.exit_code == 0) {
            if (result.output.ends_with('\n'))
                result.output.pop_back();
            return std::move(result.output);
        }
        const auto complaint = trimmed(result.errors);
        const int number = error_number(complaint);
        if (const auto refusal = refusals.find(static_cast<Refusal>(number)); refusal != refusals.end())
            throw Error(refusal->second);
        m_denied = number == not_permitted;
        if (tries_left == 0 || (number != sessions_changed && number != no_such_object && number != no_such_index))
            throw explain(complaint);
    }
}

CommandResult Osascript::run_in_turn(const Command& command) {
    if (!m_turn->freed.wait_until([this] { return !m_turn->taken; }, after(script_limit)))
        throw unanswered();
    if (m_denied)
        throw Error("muntin is not allowed to control iTerm2");
    m_turn->taken = true;
    const auto give_back = [owner = m_turn](Turn* turn) {
        turn->taken = false;
        turn->freed.notify();
    };
    const std::unique_ptr<Turn, decltype(give_back)> held(m_turn.get(), give_back);
    try {
        return call_server(m_server, command);
    } catch (const Error& error) {
        throw error.code() == ExitCode::timed_out ? unanswered() : error;
    }
}

} // namespace muntin::adapters::iterm2
