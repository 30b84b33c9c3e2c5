#include "protocol/operations/control.hpp"
#include "base/at_once.hpp"
#include "runtime/handlers/access.hpp"
#include "runtime/handlers/request.hpp"

#include <unistd.h>

namespace muntin::runtime {
namespace {

using protocol::Nothing;

op::RuntimeState handle(const Request& request, const op::RuntimeStatus&) {
    return {true, ::getpid(), static_cast<int>(request.runtime.sessions.live_count())};
}

op::RuntimeState handle(const Request& request, const op::RuntimeStart&) {
    request.runtime.asked_to_stay = true;
    return handle(request, op::RuntimeStatus());
}

Nothing handle(const Request& request, const op::RuntimeStop&) {
    request.runtime.asked_to_stop = true;
    return {};
}

Nothing handle(const Request& request, const op::RequireOperator& given) {
    require_operator(request, given.action);
    return {};
}

Nothing handle(const Request& request, const op::NoteRefusal& given) {
    note_refusal(request, given.action, given.reason);
    return {};
}

Nothing handle(const Request& request, const op::Reconsider&) {
    // A rule is often written because a dialog is waiting.
    for (const auto& session : std::vector(request.runtime.sessions.all()))
        request.runtime.approvals.reconsider(*session);
    request.runtime.sessions.changed().notify();
    return {};
}

Nothing handle(const Request& request, const op::Trust& given) {
    const config::ProjectFile file{given.file, given.text};
    request.runtime.journal.record(
        "action", {},
        {{"actor", request.actor}, {"action", "trust"}, {"subject", excerpt(file.path)}, {"outcome", "delivered"}});
    file.trust(request.runtime.home.trust_folder());
    return {};
}

std::vector<op::LinkState> handle(const Request& request, const op::Remotes& given) {
    const auto machines = request.machines();
    if (given.check)
        for_all_at_once(machines, [](const MachineInUse& machine) { machine->link().try_now(); });
    std::vector<op::LinkState> links;
    for (const auto& machine : machines) {
        const auto& link = machine->link();
        links.push_back({link.spec().name, link.spec().destination, link.reachable(), link.problem(), link.noise()});
    }
    return links;
}

} // namespace

Handlers control_handlers() {
    return bind_all(op::ControlOperations(),
                    [](const Request& request, const auto& given) { return handle(request, given); });
}

} // namespace muntin::runtime
