#include "protocol/operations/automation.hpp"
#include "runtime/handlers/request.hpp"

namespace muntin::runtime {
namespace {

// Nothing if the request names none.
std::optional<Reach> reach_of(const Request& request, const auto& given, bool adopts) {
    const auto workspace = workspace_at(given.workspace);
    if (given.target.has_value() + workspace.has_value() + given.all > 1)
        throw Error(ExitCode::bad_usage, "choose one of a session, --workspace and --all");
    if (given.target) {
        const auto session = adopts ? request.kept_session(*given.target) : request.session(*given.target);
        return Reach{Reach::Scope::session, session->id().text, session->record.id};
    }
    if (workspace)
        return Reach{Reach::Scope::workspace, *workspace};
    return given.all ? std::optional(Reach()) : std::nullopt;
}

Reach required_reach(const Request& request, const auto& given, bool adopts) {
    if (auto reach = reach_of(request, given, adopts))
        return *std::move(reach);
    throw Error(ExitCode::bad_usage, "say where: a session, --workspace DIR or --all");
}

op::YoloState handle(const Request& request, const op::YoloStart& given) {
    auto& runtime = request.runtime;
    const auto span = given.for_ ? std::optional(parse_duration(*given.for_)) : std::nullopt;
    if (span && (span->count() == 0 || *span > std::chrono::days(365)))
        throw Error(ExitCode::bad_usage, "--for must be from 1s to 365d");
    if (given.target)
        request.live_session(*given.target);
    const auto reach = required_reach(request, given, true);
    const auto mode = given.unattended ? Yolo::Mode::unattended : Yolo::Mode::attended;
    runtime.yolo.start(reach, mode, span, request.actor);
    for (const auto& session : runtime.sessions.all()) {
        if (reach.holds(*session))
            runtime.approvals.reconsider(*session);
    }
    return runtime.yolo.describe(reach);
}

op::YoloState handle(const Request& request, const op::YoloStop& given) {
    const auto reach = required_reach(request, given, false);
    request.runtime.yolo.stop(reach, request.actor);
    return request.runtime.yolo.describe(reach);
}

op::YoloReport handle(const Request& request, const op::YoloStatus& given) {
    const auto reach = reach_of(request, given, false).value_or(Reach());
    return {request.runtime.yolo.describe(reach), request.runtime.yolo.denials(reach)};
}

} // namespace

Handlers yolo_handlers() {
    return bind_all(op::YoloOperations(),
                    [](const Request& request, const auto& given) { return handle(request, given); });
}

} // namespace muntin::runtime
