#include "agents/prompt.hpp"
#include "base/format.hpp"
#include "git/workspace.hpp"
#include "protocol/operations/automation.hpp"
#include "runtime/handlers/access.hpp"
#include "runtime/handlers/request.hpp"

#include <algorithm>

// Prompts that wait in the database for the agent to open its external editor. Each is kept under a session's id or
// a workspace's folder, which cannot be mistaken for each other.
namespace muntin::runtime {
namespace {

constexpr std::size_t largest_staged = 1 << 20;

std::optional<std::string> staged_at(const Request& request, const std::string& place) {
    auto rows = request.runtime.store.database().query("SELECT text FROM staged WHERE place = ?", {place});
    return rows.next() ? std::optional(rows.text(0)) : std::nullopt;
}

void drop(const Request& request, const std::string& place) {
    request.runtime.store.database().run("DELETE FROM staged WHERE place = ?", {place});
}

// `session` is null if the place is a workspace.
void note(const Request& request, const SessionRef& session, const std::string& place, const std::string& action,
          const std::string& text, const std::string& detail) {
    json::object facts{{"subject", excerpt(text)}};
    if (!session)
        facts["workspace"] = protocol::to_json(place);
    if (!detail.empty())
        facts["reason"] = detail;
    request.runtime.journal.note_done(session ? session->record : Journal::Subject(), request.actor, action,
                                      std::move(facts));
}

op::Staged handle(const Request& request, const op::PreparePrompt& given) {
    const auto workspace = workspace_at(given.workspace);
    if (workspace.has_value() == given.target.has_value())
        throw Error(ExitCode::bad_usage, "say whom it is for: a session, or --workspace DIR");
    if (given.text.has_value() == given.clear)
        throw Error(ExitCode::bad_usage, "give the prompt with --text, --source or --stdin, or else --clear");
    const auto text = agents::without_controls(given.text.value_or(""));
    if (given.text && (text.empty() || text.size() > largest_staged))
        throw Error(ExitCode::bad_usage, text.empty() ? "the prompt is empty" : "a staged prompt may be at most 1 MiB");

    const auto session = workspace ? nullptr : request.session(*given.target);
    if (session && session->origin == protocol::Origin::found)
        throw Error(ExitCode::bad_usage, "adopt the pane first, or stage the prompt for its workspace");
    if (session)
        check_may_prompt(request, *session);
    const auto place = session ? session->id().text : *workspace;
    const auto earlier = staged_at(request, place);
    if (given.text)
        request.runtime.store.database().run("INSERT OR REPLACE INTO staged VALUES (?, ?)", {place, text});
    else
        drop(request, place);
    if (given.text || earlier)
        note(request, session, place, given.text ? "stage" : "unstage", given.text ? text : *earlier, "");
    return {session ? session->record.name : place, given.text.has_value(), earlier.has_value()};
}

// By descent, since an adopted pane's programs have no variable that names it.
SessionRef session_of_caller(const Request& request) {
    const auto lineage = ancestors(request.caller);
    const auto& all = request.runtime.sessions.all();
    const auto found = std::ranges::find_if(all, [&](const SessionRef& session) {
        return !session->gone() && std::ranges::count(lineage, session->link->pid().value_or(0), &ProcessInfo::pid) > 0;
    });
    return found == all.end() ? nullptr : *found;
}

op::StagedPrompt handle(const Request& request, const op::TakeStaged& given) {
    const auto session = given.target ? request.session(*given.target) : session_of_caller(request);
    const Path folder = session ? session->folder() : Path(given.folder);
    std::vector<std::string> places;
    if (session)
        places.push_back(session->id().text);
    for (auto rows = request.runtime.store.database().query(
             "SELECT place FROM staged WHERE place LIKE '/%' ORDER BY length(place) DESC");
         rows.next();) {
        if (git::workspace_holds(rows.text(0), folder))
            places.push_back(rows.text(0));
    }
    for (const auto& place : places) {
        if (const auto text = staged_at(request, place)) {
            drop(request, place);
            const auto& draft = given.draft;
            const auto owner = place.starts_with('/') ? nullptr : session;
            note(request, owner, place, "hand over", *text, draft.empty() ? "" : "in place of the draft: " + draft);
            return {owner ? owner->record.name : place, *text};
        }
    }
    throw Error(formatted("no prompt is staged for {}{}; `muntin prepare-prompt` stages one",
                          session ? formatted("'{}' or ", session->record.name) : "",
                          quoted_path(git::workspace_of(folder))));
}

} // namespace

Handlers staging_handlers() {
    return bind_all(op::StagingOperations(),
                    [](const Request& request, const auto& given) { return handle(request, given); });
}

} // namespace muntin::runtime
