#include "support/attached_client.hpp"

#include "base/error.hpp"
#include "base/pty.hpp"
#include "base/text.hpp"
#include "support/eventually.hpp"

#include <unistd.h>

namespace muntin::test {

AttachedClient::AttachedClient(const TmuxServer& server, const Environment& environment,
                               const std::vector<std::string>& arguments) {
    auto pty = open_pty(TmuxServer::Options().size);
    const int terminal = pty.slave.number();
    m_name = ::ttyname(terminal);
    m_client.emplace(Launch{.arguments = server.client(arguments),
                            .environment = environment,
                            .input = terminal,
                            .output = terminal,
                            .errors = terminal,
                            .takes_terminal = true});
    m_terminal.emplace(std::move(pty.master),
                       Stream::Handlers{.on_data = [this](std::string_view bytes) { m_output += bytes; }});
    if (!eventually([&] { return contains(server.run({"list-clients", "-F", "#{client_name} "}), m_name + ' '); }))
        throw Error("tmux did not attach: " + printable(m_output));
}

} // namespace muntin::test
