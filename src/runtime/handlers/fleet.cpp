#include "base/at_once.hpp"
#include "git/worktree.hpp"
#include "runtime/fleet/closing.hpp"
#include "runtime/handlers/request.hpp"

namespace muntin::runtime {
namespace {

using protocol::to_json;

json::value close_all(const Request& request) {
    auto& runtime = request.runtime;
    auto sessions = runtime.sessions.all();
    std::erase_if(sessions, [](const SessionRef& session) { return !session->host() || session->gone(); });
    // Before any slot comes free.
    for (const auto& session : sessions)
        runtime.sessions.expect_end(*session);

    std::optional<Error> failure;
    for_all_at_once(sessions, [&](const SessionRef& session) {
        const auto mishap = attempt([&] {
            close_session(runtime.gate, session, request.actor, request.arguments.flag("graceful"));
            if (const auto problem = runtime.containers.await_cleared(*session))
                throw Error(*problem);
        });
        if (mishap)
            failure = mishap;
    });
    if (failure)
        throw Error(*failure);
    json::array closed;
    for (const auto& session : sessions)
        closed.push_back(to_json(session->info()));
    return closed;
}

json::value diff(const Request& request) {
    const auto session = request.target();
    const auto& worktree = session->record.worktree;
    const auto work = git::work_since(Path(session->record.cwd), worktree ? worktree->base : "");
    return json::object{{"text", to_json(work.diff.unescaped())}, {"cut", work.cut}};
}

json::value recipe(const Request& request) {
    const auto session = request.target();
    request.runtime.containers.await_cleared(*session);
    request.runtime.progress.find_conversation(*session);
    auto result = to_json(session->record);
    result.get_object()["has_conversation"] = session->has_conversation();
    return result;
}

json::value reconsider(const Request& request) {
    // A rule is often written because a dialog is waiting.
    for (const auto& session : std::vector(request.runtime.sessions.all()))
        request.runtime.approvals.reconsider(*session);
    request.runtime.sessions.changed().notify();
    return nullptr;
}

json::value trust(const Request& request) {
    const config::ProjectFile file{request.arguments.required_text("file"), request.arguments.required_text("text")};
    request.runtime.journal.record(
        "action", "",
        {{"actor", request.actor}, {"action", "trust"}, {"subject", excerpt(file.path)}, {"outcome", "delivered"}});
    file.trust(request.runtime.home.trust_folder());
    return nullptr;
}

} // namespace

std::vector<Binding> fleet_handlers() {
    return {{"close-all", close_all}, {"diff", diff}, {"recipe", recipe}, {"reconsider", reconsider}, {"trust", trust}};
}

} // namespace muntin::runtime
