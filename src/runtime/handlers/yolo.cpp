#include "runtime/handlers/request.hpp"

namespace muntin::runtime {
namespace {

using Scope = Reach::Scope;

// Nothing if the request names none.
std::optional<Reach> reach_of(const Request& request, bool adopts) {
    const auto& arguments = request.arguments;
    const auto workspace = request.workspace();
    if ((arguments.find("target") != nullptr) + workspace.has_value() + arguments.flag("all") > 1)
        throw Error(ExitCode::bad_usage, "choose one of a session, --workspace and --all");
    if (arguments.find("target")) {
        const auto session = adopts ? request.kept_target() : request.target();
        return Reach{Scope::session, session->record.name, session->record.id};
    }
    if (workspace)
        return Reach{Scope::workspace, *workspace};
    return arguments.flag("all") ? std::optional(Reach()) : std::nullopt;
}

Reach required_reach(const Request& request, bool adopts) {
    if (auto reach = reach_of(request, adopts))
        return *std::move(reach);
    throw Error(ExitCode::bad_usage, "say where: a session, --workspace DIR or --all");
}

json::value start(const Request& request) {
    auto& runtime = request.runtime;
    const auto text = request.arguments.text("for");
    const auto span = text ? std::optional(parse_duration(*text)) : std::nullopt;
    if (span && (span->count() == 0 || *span > std::chrono::days(365)))
        throw Error(ExitCode::bad_usage, "--for must be from 1s to 365d");
    if (request.arguments.find("target"))
        request.live_target();
    const auto reach = required_reach(request, true);
    const auto mode = request.arguments.flag("unattended") ? Yolo::Mode::unattended : Yolo::Mode::attended;
    runtime.yolo.start(reach, mode, span, request.actor);
    for (const auto& session : runtime.sessions.all()) {
        if (reach.holds(*session))
            runtime.approvals.reconsider(*session);
    }
    return runtime.yolo.describe(reach);
}

json::value stop(const Request& request) {
    const auto reach = required_reach(request, false);
    request.runtime.yolo.stop(reach, request.actor);
    return request.runtime.yolo.describe(reach);
}

json::value status(const Request& request) {
    const auto reach = reach_of(request, false).value_or(Reach());
    auto description = request.runtime.yolo.describe(reach);
    description["denied"] = request.runtime.yolo.denials(reach);
    return description;
}

} // namespace

std::vector<Binding> yolo_handlers() {
    return {{"yolo-start", start}, {"yolo-stop", stop}, {"yolo-status", status}};
}

} // namespace muntin::runtime
