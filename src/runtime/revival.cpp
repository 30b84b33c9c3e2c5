#include "runtime/revival.hpp"

#include "base/log.hpp"
#include "protocol/operations/control.hpp"
#include "protocol/runtime_client.hpp"

#include <unistd.h>

#include <exception>

namespace muntin::runtime {
namespace {

namespace fs = std::filesystem;

// An upgrade may remove our file while the shell sleeps, so the shell must choose the successor as own_executable does.
constexpr const char* standby_script = R"([ -x "$1" ] || { shift; set -- muntin "$@"; }; exec "$@")";

// Three in a row, and after those one in each such time.
constexpr std::chrono::seconds cost_of_a_revival{20};
constexpr auto most_owed = 3 * cost_of_a_revival;

// The file's time is when the revivals so far will have been paid for. A time can be set even on a full disk.
bool afford_revival(const Path& file) {
    const auto now = fs::file_time_type::clock::now();
    const auto paid = fs::last_write_time(file);
    // Further ahead than that, the clock has been put back.
    const auto owed_until = (paid > now && paid <= now + most_owed ? paid : now) + cost_of_a_revival;
    if (owed_until > now + most_owed)
        return false;
    fs::last_write_time(file, owed_until);
    return true;
}

} // namespace

RuntimeStandby::RuntimeStandby(const protocol::Home& home) {
    const auto failure = attempt([&] {
        m_standby.emplace("muntin-standby", standby_script, home.command({std::string(revive_command)}), STDERR_FILENO);
    });
    if (failure)
        log_line(std::string("this runtime has no standby: ") + failure->what());
}

RuntimeStandby::~RuntimeStandby() {
    // An error that nothing caught is a crash too.
    if (m_standby && std::uncaught_exceptions() > 0)
        m_standby->hand_over();
}

void revive(const protocol::Home& home) {
    protocol::RuntimeClient runtime(home, {});
    // The first also keeps a state folder that was deleted from being made again.
    if (!fs::exists(home.runtime_lock()) || runtime.connect_if_running())
        return;
    if (!afford_revival(home.runtime_lock()))
        return log_line("the runtime keeps dying, so the next one is left for a command to start");
    log_line("the runtime died; starting another");
    runtime.call(op::RuntimeStatus());
}

} // namespace muntin::runtime
