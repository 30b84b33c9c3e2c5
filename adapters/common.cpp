#include "adapters/common.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <unistd.h>

#include <algorithm>

namespace muntin::adapters {

CommandResult call_server(const Server& server, const Command& command) {
    constexpr Duration respite = std::chrono::milliseconds(500);
    static std::map<std::string, Deadline> silent_until;
    std::erase_if(silent_until, [](const auto& entry) { return entry.second <= Clock::now(); });

    const auto key = server.kind + server.socket;
    if (!silent_until.contains(key)) {
        try {
            return run_command(command);
        } catch (const Error& error) {
            if (error.code() != ExitCode::timed_out)
                throw;
            silent_until[key] = after(respite);
        }
    }
    throw Error(ExitCode::timed_out, server.kind + " does not answer; see whether it is stopped or stuck");
}

std::string client_program(const std::string& name, const Environment& environment) {
    if (const auto program = find_program(name, environment))
        return *program;
    throw Error(formatted("the {} command is not on PATH", name));
}

PaneRequest checked_request(PaneRequest request, const Environment& environment) {
    if (request.command.empty())
        throw Error(ExitCode::bad_usage, "a pane needs a command");
    if (request.percent < 1 || request.percent > 99)
        throw Error(ExitCode::bad_usage, formatted("a split takes from 1 to 99 percent, not {}", request.percent));
    request.folder = request.folder.empty() ? std::filesystem::current_path() : absolute(request.folder);
    if (::access((request.folder / ".").c_str(), X_OK) != 0)
        throw_errno("cannot open a pane in " + quoted_path(request.folder));
    const auto program = find_program(request.command.front(), environment, request.folder);
    if (!program)
        throw Error("cannot run " + quoted_text(request.command.front()) + ": no such program");
    request.command.front() = *program;
    return request;
}

int room_needed(const PaneRequest& request) {
    constexpr int divider = 1;
    const int least = split_extent(smallest_pane, request.placement);
    if (request.cells)
        return *request.cells + divider + least;
    const auto fits = [&](int extent) {
        const int taken = extent * request.percent / 100;
        return taken >= least && extent - taken - divider >= least;
    };
    int extent = least;
    while (!fits(extent))
        ++extent;
    return extent;
}

Error no_room(std::string_view target, const PaneRequest& request) {
    return Error(formatted("no room to split pane {}: that needs {} {}; enlarge it, or open a tab instead", target,
                           room_needed(request), request.placement == Placement::right ? "columns" : "rows"));
}

Error pane_gone(std::string_view target) {
    return Error(ExitCode::no_such_target, formatted("pane {} has gone", target));
}

std::string without_escapes(std::string_view text) {
    std::string plain(text);
    std::erase(plain, '\x1b');
    return plain;
}

bool is_number(std::string_view text) {
    return parse_number<unsigned long>(text).has_value();
}

} // namespace muntin::adapters
