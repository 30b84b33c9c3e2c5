#include "adapters/launch.hpp"

#include "adapters/iterm2/ticket.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

namespace muntin::adapters {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (auto& word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

// Not a Process, which would take the program away from this terminal.
int run_in_foreground(std::vector<std::string> command, const Environment& environment) {
    std::vector<std::string> variables;
    for (const auto& entry : environment)
        variables.push_back(entry.first + '=' + entry.second);
    pid_t child = 0;
    errno = ::posix_spawn(&child, command.front().c_str(), nullptr, nullptr, pointers_to(command).data(),
                          pointers_to(variables).data());
    if (errno != 0)
        throw_errno("cannot run " + quoted_text(command.front()));
    // These keys are for the program.
    std::signal(SIGINT, SIG_IGN);
    std::signal(SIGQUIT, SIG_IGN);
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int run(const iterm2::Ticket::Contents& ticket) {
    if (::chdir(ticket.folder.c_str()) != 0)
        throw_errno("cannot enter " + quoted_path(ticket.folder));
    // As a title, since iTerm2 may evaluate what a script gives it as a name.
    if (!ticket.name.empty())
        write_all(STDOUT_FILENO, formatted("\x1b]0;{}\a", ticket.name));
    auto environment = own_environment();
    environment["PWD"] = ticket.folder;
    if (!ticket.search_path.empty())
        environment["PATH"] = ticket.search_path;
    return run_in_foreground(ticket.command, environment);
}

} // namespace

int launch(std::string_view token) {
    // iTerm2 raises a warning dialog about a session that ends sooner.
    const auto earliest_end = std::chrono::steady_clock::now() + std::chrono::milliseconds(3100);
    const auto ticket = iterm2::Ticket::redeem(token);
    if (!ticket) {
        // The user split one of our panes, and iTerm2 ran its command again. What they want is a shell.
        const auto shell = variable(own_environment(), "SHELL").value_or("/bin/sh");
        ::execl(shell.c_str(), shell.c_str(), "-l", nullptr);
        throw_errno("cannot run " + quoted_text(shell));
    }
    int code = 1;
    const auto failure = attempt([&] { code = run(*ticket); });
    if (code != 0 && std::chrono::steady_clock::now() < earliest_end) {
        const auto cause = failure ? failure->what() : formatted("the program ended with code {}", code);
        write_all(STDERR_FILENO, formatted("muntin: {}; press Enter to close this pane\n", cause));
        std::getchar();
    }
    std::this_thread::sleep_until(earliest_end);
    return code;
}

} // namespace muntin::adapters
