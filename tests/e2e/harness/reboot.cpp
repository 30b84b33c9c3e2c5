#include "e2e/harness/reboot.hpp"

#include "base/process_table.hpp"
#include "e2e/harness/faults.hpp"

#include <algorithm>
#include <csignal>

namespace muntin::test {
namespace {

void end_all(const std::vector<pid_t>& processes, int signal) {
    for (const pid_t pid : processes)
        ::kill(pid, signal);
    const auto alive = [](pid_t pid) { return process_info(pid).has_value(); };
    REQUIRE(eventually([&] { return std::ranges::none_of(processes, alive); }));
}

void end_standby(const World& world) {
    end_all(processes_with(world, "revive-runtime"), SIGKILL);
}

} // namespace

void reboot(const World& world, int signal) {
    const auto ours = processes_with(world, "serve-host");
    const auto is_our_host = [&](const ProcessInfo& process) { return std::ranges::count(ours, process.pid) > 0; };
    std::vector<pid_t> hosts{world.runtime_pid()};
    std::vector<pid_t> programs;
    for (const auto& process : all_processes()) {
        if (is_our_host(process))
            hosts.push_back(process.pid);
        else if (std::ranges::any_of(ancestors(process.pid), is_our_host))
            programs.push_back(process.pid);
    }
    REQUIRE(hosts.front() > 0);
    hosts.insert(hosts.end(), programs.begin(), programs.end());
    end_standby(world);
    end_all(hosts, signal);
}

void kill_runtime(const World& world) {
    const pid_t pid = world.runtime_pid();
    REQUIRE(pid > 0);
    end_standby(world);
    end_all({pid}, SIGKILL);
}

} // namespace muntin::test
