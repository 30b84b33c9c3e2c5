#include "protocol/daemon.hpp"

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/socket.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

namespace muntin::protocol {

Descriptor start_daemon(const Home& home, const std::vector<std::string>& arguments, const Path& socket,
                        const Environment& environment, int log) {
    const auto listener = listen_at(socket);
    auto connection = connect_to(socket);
    Process({.arguments = home.command(arguments),
             .environment = environment,
             .folder = "/",
             .input = listener.number(),
             .errors = log})
        .detach();
    return connection;
}

Descriptor start_runtime(const Home& home, const Environment& environment) {
    const Descriptor log(::open(home.runtime_log().c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    return start_daemon(home, {"serve-runtime"}, home.runtime_socket(), environment, log.number());
}

Descriptor inherited_listener() {
    std::signal(SIGXFSZ, SIG_IGN);
    struct stat status {};
    if (::fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode))
        throw Error(ExitCode::bad_usage, "this command is muntin's own, and is started when it is needed");
    auto listener = Descriptor::copy_of(STDIN_FILENO);
    ::dup2(Descriptor(::open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
    return listener;
}

} // namespace muntin::protocol
