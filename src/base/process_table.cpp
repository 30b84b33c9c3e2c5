#include "base/process_table.hpp"

#include <sys/stat.h>

#include <algorithm>

namespace muntin {
namespace {

std::vector<ProcessInfo> foreground_among(const std::vector<ProcessInfo>& processes, std::optional<dev_t> terminal) {
    std::vector<ProcessInfo> members;
    for (const auto& process : processes) {
        if (process.terminal == terminal && process.in_foreground())
            members.push_back(process);
    }
    std::ranges::sort(members, {}, [](const ProcessInfo& member) {
        return std::tuple(member.pid != member.group, member.start_time, member.pid);
    });
    return members;
}

// On Linux each container numbers its terminals from 0, so a device alone can match a stranger's processes too.
// The group that is ours is the one that finds the very same file under the terminal's name.
std::vector<ProcessInfo> without_strangers(std::vector<ProcessInfo> members, const Path& tty) {
    const auto file_system = [](const Path& file) {
        struct stat status {};
        return ::stat(file.c_str(), &status) == 0 ? std::optional(status.st_dev) : std::nullopt;
    };
    const auto ours = std::ranges::find_if(members, [&](const ProcessInfo& member) {
        return file_system(Path("/proc") / std::to_string(member.pid) / "root" / tty.relative_path()) ==
               file_system(tty);
    });
    if (ours != members.end())
        std::erase_if(members, [group = ours->group](const ProcessInfo& member) { return member.group != group; });
    return members;
}

} // namespace

std::vector<ProcessInfo> ancestors(pid_t pid) {
    // The table is read a row at a time, so a pid that is used again meanwhile could close a loop.
    constexpr std::size_t deepest = 1000;
    std::vector<ProcessInfo> line;
    auto process = process_info(pid);
    while (process && process->parent > 0 && line.size() < deepest) {
        process = process_info(process->parent);
        if (process)
            line.push_back(*process);
    }
    return line;
}

std::optional<dev_t> terminal_device(const Path& tty) {
    struct stat status {};
    if (::stat(tty.c_str(), &status) != 0 || !S_ISCHR(status.st_mode))
        return std::nullopt;
    return status.st_rdev;
}

std::vector<ProcessInfo> foreground_processes(pid_t pid) {
    const auto process = process_info(pid);
    if (!process || !process->terminal)
        return {};
    return foreground_among(foreground_candidates(*process), process->terminal);
}

std::vector<std::vector<ProcessInfo>> foreground_processes(std::span<const TerminalQuery> terminals) {
    const bool needs_scan = std::ranges::any_of(
        terminals, [](const TerminalQuery& terminal) { return terminal.pid == 0 && !terminal.tty.empty(); });
    const auto everything = needs_scan ? all_processes() : std::vector<ProcessInfo>();
    std::vector<std::vector<ProcessInfo>> groups;
    for (const auto& terminal : terminals) {
        groups.push_back(
            terminal.pid != 0
                ? foreground_processes(terminal.pid)
                : without_strangers(foreground_among(everything, terminal_device(terminal.tty)), terminal.tty));
    }
    return groups;
}

} // namespace muntin
