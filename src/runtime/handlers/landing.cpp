#include "protocol/operations/landing.hpp"
#include "runtime/handlers/request.hpp"

namespace muntin::runtime {
namespace {

std::vector<protocol::SessionInfo> handle(const Request& request, const op::LocalSessions& given) {
    return infos_of(sessions_for(request.runtime, {}, given.archived));
}

protocol::Nothing handle(const Request& request, const op::NoteLanding& given) {
    const auto session = given.session ? request.runtime.sessions.find(*given.session) : nullptr;
    if (session && given.moved_base)
        session->edit_record()->title_has_landed = true;
    request.runtime.journal.note_done(session ? session->record : Journal::Subject(), request.actor, given.action,
                                      {{"subject", excerpt(given.subject)}});
    return {};
}

protocol::Nothing handle(const Request& request, const op::AlertLanding& given) {
    const auto session = request.runtime.sessions.find(given.session.session_id);
    // No dashboard has shown this, and the alert itself is soon gone.
    if (session && !given.landed && given.shown_on.empty())
        ++session->edit_record()->unread;
    request.runtime.notifications.send(session ? session->record : SessionRecord{{.config_file = request.config_file}},
                                       session ? session->info() : given.session,
                                       given.landed ? NotificationKind::landed : NotificationKind::not_landed,
                                       printable(given.text), given.shown_on);
    return {};
}

protocol::Nothing handle(const Request& request, const op::NotePullRequest& given) {
    request.session(given.target)->edit_record()->pull_request = given.pull_request;
    return {};
}

} // namespace

Handlers landing_handlers() {
    return bind_all(op::LandingOperations(),
                    [](const Request& request, const auto& given) { return handle(request, given); });
}

} // namespace muntin::runtime
