#include "e2e/harness/faults.hpp"

#include "base/format.hpp"
#include "base/process_table.hpp"
#include "support/locations.hpp"

#include <sys/resource.h>

#include <algorithm>

namespace muntin::test {

namespace fs = std::filesystem;

std::vector<pid_t> processes_with(const World& world, std::string_view argument) {
    std::vector<pid_t> found;
    for (const auto& process : all_processes()) {
        const auto words = process_arguments(process.pid);
        if (std::ranges::count(words, argument) > 0 && contains(join(words, " "), world.scratch.path().native() + '/'))
            found.push_back(process.pid);
    }
    return found;
}

bool has_socket_open(pid_t pid) {
#ifdef __linux__
    std::error_code gone;
    for (const auto& entry : fs::directory_iterator(formatted("/proc/{}/fd", pid), gone)) {
        if (entry.is_socket(gone))
            return true;
    }
    return false;
#else
    return run_command({{"/usr/sbin/lsof", "-a", "-U", "-p", std::to_string(pid)}}).exit_code == 0;
#endif
}

pid_t host_of(const protocol::SessionInfo& session) {
    return process_info(session.pid.value()).value().parent;
}

void install(const World& world, const std::string& program) {
    const bool first = fs::create_directories(world.path("installed"));
    fs::copy_file(built_program(program), world.path("installed/next"));
    fs::rename(world.path("installed/next"), world.path("installed/muntin"));
    if (first)
        limit_commands(world, "");
}

void limit_commands(const World& world, const std::string& options) {
    const auto program = fs::exists(world.path("installed")) ? world.path("installed/muntin") : built_program("muntin");
    const auto script = world.scratch.write("next-muntin", formatted("#!/bin/sh\n{}\nexec {} \"$@\"\n",
                                                                     options.empty() ? "" : "ulimit -S " + options,
                                                                     shell_line({program})));
    fs::rename(script, world.path("bin/muntin"));
}

#ifdef __linux__
void set_disk_full(const World& world, bool full) {
    limit_commands(world, full ? "-f 0" : "");
    const rlimit limit{full ? 0 : RLIM_INFINITY, RLIM_INFINITY};
    for (const pid_t pid : processes_with(world, "--state-dir"))
        ::prlimit(pid, RLIMIT_FSIZE, &limit, nullptr);
}

long process_figure(pid_t pid, std::string_view name) {
    const auto status = read_file(formatted("/proc/{}/status", pid));
    return std::stol(status.substr(status.find(formatted("\n{}:", name)) + name.size() + 2));
}
#endif

} // namespace muntin::test
