#include "runtime/request.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace muntin::runtime {

SessionRef Request::target() const {
    if (const auto& target = arguments.at("target"); target.is_object())
        return runtime.panes.session_in(protocol::address_from(target));
    const auto name = arguments.required_text("target");
    if (auto session = runtime.sessions.find(name))
        return session;
    // The dashboard knows a pane that it was told about by this id alone.
    for (const auto& session : runtime.sessions.all()) {
        if (session->origin == protocol::Origin::found && session->record.id == name)
            return session;
    }
    throw Error(ExitCode::no_such_target, "there is no session " + quoted_text(name) + "; see `muntin list --all`");
}

SessionRef Request::live_target() const {
    auto session = target();
    if (session->record.ended)
        throw Error(formatted("'{0}' has ended; `muntin read {0}` shows its last screen", session->record.name));
    return session;
}

std::vector<std::shared_ptr<ServerWatch>> Request::servers() const {
    std::vector<std::shared_ptr<ServerWatch>> watches;
    for (const auto& server : arguments.items("servers"))
        watches.push_back(runtime.panes.watch(protocol::server_from(server)));
    return watches;
}

} // namespace muntin::runtime
