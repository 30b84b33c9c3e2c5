#include "adapters/tmux/command_chain.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace muntin::adapters::tmux {
namespace {

// tmux has no command that fails on a condition, but if-shell fails when the branch that it takes does not parse.
// The complaint repeats the unknown word, which tells us which check it was.
constexpr std::string_view refusal_word = "muntin-refusal-";

Error server_gone(const Server& server) {
    return Error(ExitCode::no_such_target, server.socket.empty()
                                               ? "no tmux server is running"
                                               : "the tmux server at " + quoted_text(server.socket) + " has gone");
}

} // namespace

std::string unexpanded(std::string_view text) {
    // Doubling the sign would not do: "##[" stays as it is.
    const auto parts = split(text, '#');
    return join({parts.begin(), parts.end()}, "#{a:35}");
}

const std::string& checked_id(const PaneId& pane) {
    if (!pane.text.starts_with('%') || !is_number(pane.text.substr(1)))
        throw Error(ExitCode::bad_usage, quoted_text(pane.text) + " is not the id of a tmux pane");
    return pane.text;
}

CommandChain::CommandChain(const Server& server, const Environment& environment, Duration limit)
    // -u keeps tabs and UTF-8 in the output whatever the locale, and -N never starts a server.
    : m_server(server), m_command{
                            .arguments = {server.program, "-u", "-N"}, .environment = environment, .timeout = limit} {
    m_command.environment.erase("TMUX");
    m_command.environment.erase("TMUX_PANE");
    if (!server.socket.empty())
        m_command.arguments.insert(m_command.arguments.end(), {"-S", server.socket});
    if (server.identity.empty())
        return;
    refuse_if(formatted("#{{!=:{},{}}}", identity_format, server.identity), {}, server_gone(server));
    // A stopped server still runs what it was sent once it goes on, long after we reported failure.
    // tmux tells the time in whole seconds, so it may still do so within a second of that.
    const auto expiry = std::chrono::system_clock::to_time_t(
        std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now() + limit));
    refuse_if(formatted("#{{e|>:#{{T;l:%s}},{}}}", expiry), {},
              Error(ExitCode::timed_out, "tmux answered too late; try again"));
}

CommandChain& CommandChain::add(const std::vector<std::string>& words) {
    if (!std::exchange(m_empty, false))
        m_command.arguments.emplace_back(";");
    for (auto word : words) {
        // A last ";" would end the command, even after "--".
        if (word.ends_with(';'))
            word.insert(word.size() - 1, "\\");
        m_command.arguments.push_back(std::move(word));
    }
    return *this;
}

CommandChain& CommandChain::refuse_if(const std::string& format, const std::optional<PaneId>& pane, Error error) {
    std::vector<std::string> words{"if-shell", "-F", format, formatted("{}{}", refusal_word, m_refusals.size())};
    if (pane)
        words.insert(words.begin() + 1, {"-t", checked_id(*pane)});
    m_refusals.push_back(std::move(error));
    return add(words);
}

CommandChain& CommandChain::at(const PaneId& pane) {
    m_command.environment["TMUX_PANE"] = checked_id(pane);
    return refuse_if(formatted("#{{!=:#{{pane_id}},{}}}", pane.text), pane, pane_gone(pane.text));
}

CommandChain& CommandChain::with_input(std::string input) {
    m_command.input = std::move(input);
    return *this;
}

std::string CommandChain::run() const {
    auto result = call_server(m_server, m_command);
    if (result.exit_code != 0)
        throw explain(trimmed(split(result.errors, '\n').front()));
    return std::move(result.output);
}

Error CommandChain::explain(std::string_view complaint) const {
    for (std::size_t index = 0; index < m_refusals.size(); ++index) {
        if (complaint.ends_with(formatted("unknown command: {}{}", refusal_word, index)))
            return m_refusals[index];
    }
    if (complaint.starts_with("no server running") || complaint.starts_with("server exited") ||
        (complaint.starts_with("error connecting") && contains(complaint, "No such file")))
        return server_gone(m_server);
    if (complaint.starts_with("can't find pane") || complaint.starts_with("no such pane"))
        return pane_gone(printable(complaint.substr(complaint.rfind(' ') + 1)));
    if (complaint == "failed to send command" || complaint == "command too long")
        return Error("the pane's command is too long for tmux, which takes about 16,000 bytes");
    return Error("tmux failed: " + quoted_text(complaint));
}

} // namespace muntin::adapters::tmux
