#pragma once

#include "e2e/harness/world.hpp"

namespace muntin::test {

// This world's own processes with that argument, such as "serve-runtime". Asks none of them, so they may be stopped.
std::vector<pid_t> processes_with(const World& world, std::string_view argument);

// For a command, this shows that it has begun, since it is calling the runtime.
bool has_socket_open(pid_t pid);

pid_t host_of(const protocol::SessionInfo& session);

// Makes the world's `muntin` a copy of a built program, in one step, as a package manager does.
void install(const World& world, const std::string& program);

// Runs each `muntin` command, and so all that it starts, under `ulimit` with these options. Empty for none.
void limit_commands(const World& world, const std::string& options);

#ifdef __linux__
// While it is, the world's commands, runtime and hosts can write to no file.
void set_disk_full(const World& world, bool full);

// A number from /proc/PID/status, such as "VmHWM".
long process_figure(pid_t pid, std::string_view name);
#endif

} // namespace muntin::test
