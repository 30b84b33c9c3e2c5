#include "protocol/daemon.hpp"

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/socket.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

Descriptor inherited_listener() {
    struct stat status {};
    if (::fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode))
        throw Error(ExitCode::bad_usage, "this command is muntin's own, and is started when it is needed");
    auto listener = Descriptor::copy_of(STDIN_FILENO);
    ::dup2(Descriptor(::open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
    return listener;
}

} // namespace muntin::protocol
