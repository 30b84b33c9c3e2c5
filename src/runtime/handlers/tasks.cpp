#include "protocol/operations/tasks.hpp"
#include "base/scope_exit.hpp"
#include "runtime/handlers/request.hpp"

namespace muntin::runtime {
namespace {

using protocol::CheckState;

void set_check(Session& session, CheckState state, std::string tree) {
    const auto record = session.edit_record();
    record->check = state;
    record->checked_tree = std::move(tree);
}

protocol::Nothing handle(const Request& request, const op::HoldCheck& given) {
    const auto session = request.session(given.target);
    const auto running = [&] { return session->record.check == CheckState::running; };
    set_check(*session, CheckState::running, "");
    const ScopeExit give_up([&] {
        if (running())
            session->edit_record()->check.reset();
    });
    request.runtime.work.bring_up_to_date({session}, Duration());
    request.send_event(protocol::to_json(session->work->tree));
    session->changed.wait_until([&] { return !running(); });
    return {};
}

protocol::Nothing handle(const Request& request, const op::NoteCheck& given) {
    const auto session = request.session(given.target);
    request.runtime.work.bring_up_to_date({session}, Duration());
    // A pass says nothing of what was written meanwhile. A failure shows even if the check has left files behind.
    set_check(*session, given.passed ? CheckState::passed : CheckState::failed,
              given.passed && !given.tree_at_start.empty() ? given.tree_at_start : session->work->tree);
    request.runtime.journal.note_done(session->record, request.actor, "check",
                                      {{"subject", given.passed ? "passed" : "failed"}});
    return {};
}

protocol::Nothing handle(const Request& request, const op::NoteSetUp& given) {
    const auto session = request.session(given.target);
    if (!session->record.setting_up || session->gone() || session->life().stopping())
        return {};
    if (given.failure) {
        const auto record = session->edit_record();
        record->life.fail(*given.failure);
        ++record->unread;
    } else {
        request.runtime.sessions.end_set_up(*session);
    }
    return {};
}

} // namespace

Handlers task_handlers() {
    return bind_all(op::TaskOperations(),
                    [](const Request& request, const auto& given) { return handle(request, given); });
}

} // namespace muntin::runtime
